import assert from 'node:assert/strict';
import * as jose from 'jose';

const secret = crypto.getRandomValues(new Uint8Array(32));

for (const alg of ['HS256', 'ES256', 'EdDSA', 'RS256', 'PS256']) {
  const pair = alg === 'HS256' ? null : await jose.generateKeyPair(alg);
  const verifier = pair ? await jose.importJWK(await jose.exportJWK(pair.publicKey), alg) : secret;
  const unsigned = new jose.SignJWT({ sub: 'ada' }).setProtectedHeader({ alg }).setExpirationTime('1h');
  const token = await unsigned.sign(pair?.privateKey ?? secret);
  assert.equal((await jose.jwtVerify(token, verifier)).payload.sub, 'ada');
  const forged = token.replace(/\.[^.]+\./, `.${jose.base64url.encode('{"sub":"eve"}')}.`);
  await assert.rejects(jose.jwtVerify(forged, verifier), { code: 'ERR_JWS_SIGNATURE_VERIFICATION_FAILED' });
}

const plain = new jose.EncryptJWT({ sub: 'ada' }).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' });
assert.equal((await jose.jwtDecrypt(await plain.encrypt(secret), secret)).payload.sub, 'ada');
