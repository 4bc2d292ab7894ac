const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

// A key made for this test.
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
};
const { subtle } = crypto;
const [data, iv] = [
  new TextEncoder().encode('some data, longer than one block'),
  new Uint8Array(16).fill(255),
];
const hex = (bytes) => Buffer.from(bytes).toString('hex').slice(-48);
const refusal = (promise) => promise.then(console.log, (error) => console.log(error.name));
for (const name of ['SHA-1', 'sha-256', { name: 'SHA-512' }])
  console.log(hex(await subtle.digest(name, data)));

const mac = await subtle.importKey('raw', data, { name: 'HMAC', hash: 'SHA-256' }, true, ['verify', 'sign']);
const tag = await subtle.sign('HMAC', mac, data);
console.log(
  hex(tag),
  await subtle.verify('HMAC', mac, tag, data),
  await subtle.verify('HMAC', mac, iv, data),
);
console.log(mac.type, mac.algorithm, mac.usages, await subtle.exportKey('jwk', structuredClone(mac)));

for (const params of [
  { name: 'AES-CBC', iv },
  { name: 'AES-CTR', counter: iv, length: 8 },
  { name: 'AES-GCM', iv, additionalData: data, tagLength: 96 },
]) {
  const key = await subtle.importKey('raw', data, params.name, false, ['encrypt', 'decrypt']);
  const sealed = await subtle.encrypt(params, key, data);
  console.log(hex(sealed), hex(await subtle.decrypt(params, key, sealed)) === hex(data));
  if (params.iv) await refusal(subtle.decrypt(params, key, data));
}

const password = (name) => subtle.importKey('raw', data, name, false, ['deriveBits', 'deriveKey']);
console.log(
  hex(
    await subtle.deriveBits(
      { name: 'HKDF', hash: 'SHA-384', salt: iv, info: iv },
      await password('HKDF'),
      64,
    ),
  ),
);
const stretch = { name: 'PBKDF2', hash: 'SHA-256', salt: iv, iterations: 5 };
const wrapper = await subtle.deriveKey(
  stretch,
  await password('PBKDF2'),
  { name: 'AES-KW', length: 192 },
  false,
  ['wrapKey', 'unwrapKey'],
);
const wrapped = await subtle.wrapKey('raw', mac, wrapper, 'AES-KW');
console.log(
  hex(wrapped),
  (await subtle.unwrapKey('raw', wrapped, wrapper, 'AES-KW', 'AES-GCM', true, ['encrypt'])).algorithm,
);

const curves = ['P-256', 'P-384', 'P-521'].map((namedCurve) => ({
  name: 'ECDSA',
  namedCurve,
  hash: 'SHA-256',
}));
for (const algorithm of [...curves, { name: 'Ed25519' }]) {
  const { publicKey, privateKey } = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
  const again = async (format, key) =>
    subtle.importKey(format, await subtle.exportKey(format, key), algorithm, true, key.usages);
  const signature = await subtle.sign(algorithm, await again('pkcs8', await again('jwk', privateKey)), data);
  const open = await again('raw', await again('spki', await again('jwk', publicKey)));
  console.log(
    signature.byteLength,
    await subtle.verify(algorithm, open, signature, data),
    await subtle.verify(algorithm, open, signature, iv),
  );
}
for (const algorithm of [{ name: 'ECDH', namedCurve: 'P-256' }, { name: 'X25519' }]) {
  const [a, b] = await Promise.all([0, 1].map(() => subtle.generateKey(algorithm, false, ['deriveBits'])));
  const agree = async (own, other) =>
    hex(await subtle.deriveBits({ ...algorithm, public: other.publicKey }, own.privateKey, 250));
  console.log((await agree(a, b)) === (await agree(b, a)), a.publicKey.extractable, a.publicKey.usages);
}
for (const name of ['RSASSA-PKCS1-v1_5', 'RSA-PSS']) {
  const algorithm = { name, hash: 'SHA-256', saltLength: 0 };
  const key = await subtle.importKey('pkcs8', Buffer.from(fixtures.rsa, 'base64'), algorithm, true, ['sign']);
  const { kty, n, e, alg } = await subtle.exportKey('jwk', key);
  const open = await subtle.importKey('jwk', { kty, n, e, alg }, algorithm, true, ['verify']);
  const signature = await subtle.sign(algorithm, key, data);
  console.log(alg, open.algorithm, hex(signature), await subtle.verify(algorithm, open, signature, data));
}

wrapper.usages.push('encrypt');
await refusal(subtle.exportKey('raw', wrapper));
await refusal(subtle.encrypt({ name: 'AES-GCM', iv }, wrapper, data));
await refusal(subtle.digest('MD5', data));
await refusal(subtle.digest('SHA-1', 'text'));
await refusal(subtle.importKey('raw', data.subarray(1), 'AES-GCM', true, ['encrypt']));
await refusal(subtle.importKey('raw', data, 'AES-GCM', true, ['sign']));
await refusal(subtle.importKey('raw', data, 'AES-GCM', true, []));
await refusal(subtle.importKey('raw', new Uint8Array(65).fill(4), curves[0], true, ['verify']));
await refusal(subtle.importKey('jwk', { kty: 'oct', k: 'AA', alg: 'HS512' }, mac.algorithm, true, ['sign']));
await refusal(subtle.deriveBits(stretch, await password('PBKDF2'), 7));
attempt(() => crypto.getRandomValues(new Float32Array(1)));
console.log(crypto.getRandomValues(new BigInt64Array(4)).some(Boolean));
