import crypto from 'node:crypto';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

// Keys made for this test, and signatures of "data" that Node.js made with them.
const fixtures = {
  rsa: `
    MIICdwIBADANBgkqhkiG9w0BAQEFAASCAmEwggJdAgEAAoGBALF2zpPrVDW9+s5+J2L3gqs5lWFWUdQouXB5DSaZvWjRPdSj
    dSR0299ebSc2F1r2ovA/03Va++RmlykAmrXexZKOWVjQBCx+D7Oi3w8JhCOiL60/kWErkyWbEvzjRCW2Fj8jCWbH6ryerQq4
    fkb3gRghCBC4z/oUZBLH2y/JC3b1AgMBAAECgYEAnUY+g+c+RTauLQyumU3jlx28XnxintTMq3oMhpYfv+IYmveWHI4YQlhs
    AiE1B5+m/aaDH/FXZa7p7iOj+OSKUQMo5xNrARqVaQI/zyJZxZT8PKSTGDD/nNEdOzt6CzieKh9FxQkwjK3yiJkzSoCUiNOs
    B6yxVPNaU16WHLpzdyECQQDcPUjAsJPt5+0ih2/9Xmy9s/8korCLQH/QupeOpLZiwtMDL7nL4/b8bQ9GweBKC+NDYG2QjeBP
    WEg6dLi3b4FdAkEAzkd6F852AS/dfjo3W2kIVoFOTlgfJbmrC6cuSg1T0aSFBpBsgDxBPmleFX9vmoXAQIcQOJfHJCBbxWtR
    CGV6eQJAMBzfQOESX/2zq0BlMbeoD8U7rtgvsywTABlTNKE9CtQ+3spVT3psoXZ9yNpf0i1Ip5ZwOQ0VfJ/vn32SQNiGLQJA
    DjU6IZ2k3xwO43zbBz7KxjqNzDOhoZWSRHE1bQBR/6SXTQZxkruTutrDEjP+2ePQhCFJarx5iPF5oLVtlWh38QJBAIhjyeAx
    9jeb/G4ZxYuFrizwUP4dYQWfYOXem+e3BDQ9my3SYmSGkXabwI/7ybwK17TPybyZ1SMW3xRTAe+6UZc=`,
  rsa2048: `
    MIIEvgIBADANBgkqhkiG9w0BAQEFAASCBKgwggSkAgEAAoIBAQCMl9yQ8EWTak2BZOb7vetviImGRg/YTK6rXwGQNovNRIr0
    yDPIJhd7l3ZjhDY5yP8yv5/OduFsIfmB/kK/GazKUsnpCktdk9P8pcDYpjELpL61oYeq1rYXWvHvQ04T5ZtXpXYWBxJVnaNm
    JcoTT6J7XZKI6I//1U7y9bBAlBUjQI6LIob32uI3/Zi1pp6Y9+fS3MWBqmZVlM9CpfVaKqAteXSw80mD1YWQya7njSaQ0Gm7
    4hPdbT8M9Yb1Yrhc51+lF6eZQ6x1K7pNn+KK1LOFw8+WL+plg47UMvVCspY667QHZJcNUvR4YnXGcaqSBtkUvga2tGL/6VBp
    ncxOhzknAgMBAAECggEABB4ojCg1aXlqFrmdWE86N5SQrpmbujKYxRUtxwsJ8jOpPD0m4xxWgLyxb32+VtfvvY1GQXZS6Odf
    1vJbAxzd5jkhh81Q4sdDJLm4GcBYXGZxXYGDJzpNsAZuYpsejM+jSqBigoenflF1KTc/IWyqLiHR+meRXCVjwBL5HBMaQWOG
    C6TlAha8QnFb91NKCPtIKHJH80m5Nn1Sj2Dzqs5yQulRlVCot+KQZi+sSk/i7Y9XheZ0Q9DjHXrg7rtyHxNv+10O41mZ1H6b
    YRqqgcwBJD32a009r1SslNQ80MVcNZGUB8BA+PKuhk+HVx1py06aPC4IYjxGVESgVyb9ievppQKBgQDByq+dViFcsOTzXpzS
    Uw7z/o/U8VMhSXLAMdhmCpqnIsv0qZgzixTCrEE23WVeneCT+H+y392yGGQM1/4+CG1ZhgdbY23RDRD5fB3kqtKQPU6oxvev
    ehiQfCvUaulCnX9A+yi6drju01EwPsWQlw7ErIu4taMfsKtpHHknbI6tvQKBgQC5uXR+I6jN2ytDSjNtaYstFJeSqduSGxDH
    9CCTRwL+ZTlWVVgDj58MR0hSbo7XsYzueIBMSEsTRlLfU45f/KVcXs7p7ibJltvA7HEsKKAv642JVUzFR4cDNhwdTroxJhZp
    71Je/s7n+K6gM3uzdSXi0rjMRJjjvuB29+B3rsOWswKBgQCp+ei9HQ3YKkQ2/raYeEe2VYK86QrcOHsQ/udq4UQy8v9n0tVv
    6D7GXaY5xEkki1+vChifwWHH00L2TQFwUZ3wFvIfA4AQC+DmoynpJrfX0h5LRXF8laA0IuWixD9isZgrW+CmZHni6LDem0BY
    iVZnxVwsIA07P4+pe1L89GfVFQKBgD3QD4l77M62xytaIsujeQLD+76AceeqwmcKRV0/ISvyHKczOFvXDSRVBSkKSthW64Ti
    7jB1TydXHHXfpV8lAxQ/KbaJ4LbvUqxfBTuhOc85Ip42mZp/N9xFwg2vCiEZgBQ55rxfKhXimpwPBniv4LAhWggCPLBv8t0l
    mru6mrYpAoGBALXtme3QrQPn8zGuvnAGDiWGw9lahYL8FoF0ElSpm6qF8v6KVIs69TNR0cpTOd7mkdb6fG9+AN3oHdPDdZbb
    ft4vQQ3lKoPA7+D5hIvbloYoCgrSFwliU+eGy5hCgk0sKTrsbveul6KMG2E7eDAVQZunwtn4vWYu4ridZml33r2U`,
  ec: `
    MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgJK452JkWY5gQZ8E917+9X53111QNs5k/MQ08Nib1QPyhRANC
    AASNCTIb+iJSVcfI2Q6ghvHf0/2fWAB5FnhI2AQyV0MFXxPJNSq3xjVBGwwwh6Sw5eu/0qHo2SWasTR0tsqCG8qu`,
  ed25519: `
    MC4CAQAwBQYDK2VwBCIEIIX6ho3vjN079M7ph15V+9Zu/Zkue83bNTwxiyCCTTVh`,
  ecdsa: `
    MEYCIQCz62HhajGULHb4XOqzFswbQIVR2yEWL6VruhoQpyv38wIhAPlqqID+ueLk2Ucof1U/PyS5VN+CPfzGcD4kuh8aHh+v`,
  pss: `
    JC4KYKV15ZA6FAE/dMm1prsvhZz75ytpRRI6y3uyBik6sw69HOllUXYhFCBiCkG/NjaCi97ZOexGQqHhfas4ZJOwdODmEH9y
    NWd1G6QfJqBdhAQYYeROMaRw5+yZzbyTrDUIxDDEKRa/b/k6QOHol1AZz61J/gDtZytxJgVXyFc=`,
};
const brief = (data) => crypto.hash('sha1', data).slice(0, 12);
for (const name of [
  'md5',
  'SHA1',
  'sha224',
  'RSA-SHA256',
  'sha384',
  'sha512',
  'sha512-256',
  'sha3-256',
  'ripemd160',
]) {
  const hash = crypto.createHash(name).update('é').update('ff', 'hex');
  const mac = crypto.createHmac(name, 'key'.repeat(60)).update(new Uint16Array(9000)).digest('base64url');
  console.log(name, brief(hash.copy().update('more').digest()), brief(hash.digest('hex')), brief(mac));
}
console.log(await text(crypto.createHash('md5').setEncoding('hex').end('streamed')));
attempt(() => crypto.createHash('nope'));
attempt(() => crypto.createHash('md5').update(1));
attempt(() => [crypto.createHash('md5')].map((hash) => hash.digest() && hash.digest()));
console.log(
  crypto.pbkdf2Sync('pass', 'salt', 3, 20, 'sha512'),
  await promisify(crypto.pbkdf2)('pass', 'salt', 2, 8, 'sha1'),
);
console.log(
  await promisify(crypto.scrypt)('pass', 'salt', 8, { N: 16 }),
  crypto.hkdfSync('sha256', 'key', 'salt', 'info', 4),
);
attempt(() => crypto.pbkdf2Sync('pass', 'salt', 0, 8, 'sha1'));
attempt(() => crypto.scryptSync('pass', 'salt', 8, { N: 3 }));
attempt(() => crypto.timingSafeEqual(Buffer.of(1), Buffer.of(1, 2)));
console.log(
  crypto.timingSafeEqual(Buffer.of(1), Buffer.of(2)),
  crypto.randomBytes(16).equals(crypto.randomBytes(16)),
);
console.log(
  /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
  crypto.randomInt(5, 6),
);
console.log(crypto.randomFillSync(Buffer.alloc(40), 2, 36).filter((_, index) => index < 2 || index > 37));
attempt(() => crypto.randomInt(3, 3));

const key = Buffer.alloc(32, 1);
for (const [name, ivLength] of [
  ['aes-256-cbc', 16],
  ['aes-192-ctr', 16],
  ['aes-128-ecb', 0],
  ['aes-256-gcm', 12],
  ['aes-128-gcm', 16],
]) {
  const args = [name, key.subarray(0, name.slice(4, 7) / 8), Buffer.alloc(ivLength, 2)];
  const [cipher, decipher] = [crypto.createCipheriv(...args), crypto.createDecipheriv(...args)];
  if (name.endsWith('gcm')) for (const side of [cipher, decipher]) side.setAAD(Buffer.from('header'));
  const sealed =
    cipher.update('a secret in ', 'utf8', 'base64') +
    cipher.update('two pieces', 'utf8', 'base64') +
    cipher.final('base64');
  if (name.endsWith('gcm'))
    console.log(cipher.getAuthTag(), decipher.setAuthTag(cipher.getAuthTag()) === decipher);
  console.log(sealed, decipher.update(sealed, 'base64', 'utf8') + decipher.final('utf8'));
}
attempt(() => crypto.createDecipheriv('aes-256-gcm', key, key).setAuthTag(key.subarray(16)).final());
attempt(() => crypto.createDecipheriv('aes-256-gcm', key, key).final());
attempt(() => crypto.createCipheriv('aes-128-cbc', key, key.subarray(16)));
attempt(() => crypto.createCipheriv('aes-256-cbc', key, key));
const unpadder = crypto.createDecipheriv('aes-256-ecb', key, null);
await text(unpadder.end(key)).catch((error) => console.log(error.code));

const bytes = (name) => Buffer.from(fixtures[name], 'base64');
const keys = {};
for (const name of ['rsa', 'ec', 'ed25519']) {
  const secret = (keys[name] = crypto.createPrivateKey({ key: bytes(name), format: 'der', type: 'pkcs8' }));
  const pem = secret.export({ format: 'pem', type: { rsa: 'pkcs1', ec: 'sec1' }[name] ?? 'pkcs8' });
  const [open, jwk] = [crypto.createPublicKey(pem), secret.export({ format: 'jwk' })];
  console.log(
    open.asymmetricKeyType,
    open.asymmetricKeyDetails,
    brief(pem),
    brief(open.export({ format: 'pem', type: 'spki' })),
  );
  console.log(
    brief(Object.entries(jwk).sort().join()),
    crypto.createPrivateKey({ key: jwk, format: 'jwk' }).equals(secret),
  );
  const signature = crypto.sign(null, Buffer.from('data'), pem);
  console.log(
    name === 'ec' || brief(signature),
    ['data', 'date'].map((data) => crypto.verify(null, Buffer.from(data), open, signature)),
  );
}
console.log(crypto.createVerify('sha256').update('data').verify(keys.ec, bytes('ecdsa')));
console.log(
  crypto.createVerify('RSA-SHA256').update('data').verify({ key: keys.rsa, padding: 6 }, bytes('pss')),
);
console.log(`${crypto.privateDecrypt(keys.rsa, crypto.publicEncrypt(keys.rsa, Buffer.from('sealed')))}`);
attempt(() => crypto.createSign('sha256').sign(crypto.createPublicKey(keys.ec)));
attempt(() => crypto.createHmac('sha256', keys.ec));
// Short and long messages are signed by different code.
const usual = { key: bytes('rsa2048'), format: 'der', type: 'pkcs8' };
for (const signer of [
  usual,
  { ...usual, padding: 6, saltLength: -1 },
  { key: keys.ec, dsaEncoding: 'ieee-p1363' },
]) {
  for (const message of [Buffer.alloc(9), Buffer.alloc(70000)]) {
    const signature = crypto.createSign('sha256').update(message).sign(signer);
    const verdicts = [message, message.subarray(1)].map((data) =>
      crypto.verify('sha256', data, signer, signature),
    );
    console.log(signer !== usual || brief(signature), verdicts);
  }
}
const [alice, bob] = [crypto.createECDH('prime256v1'), crypto.createECDH('prime256v1')];
alice.setPrivateKey(key);
console.log(
  alice.computeSecret(bob.generateKeys()).equals(bob.computeSecret(alice.getPublicKey(null, 'compressed'))),
);
