import { createCipheriv, createDecipheriv, createHash, createHmac, pbkdf2Sync, randomBytes, randomUUID } from "node:crypto";
import { bytes, ids, list, on, sized } from "../data.mjs";

const [key, nonce] = [bytes(32), bytes(16)];
const hashing = (algorithm) => sized(10_000, on(bytes, (data) => createHash(algorithm).update(data).digest("hex")));

function sealAndOpen(data) {
  const cipher = createCipheriv("aes-256-gcm", key, nonce.subarray(0, 12));
  const sealed = cipher.update(data);
  cipher.final();
  const decipher = createDecipheriv("aes-256-gcm", key, nonce.subarray(0, 12)).setAuthTag(cipher.getAuthTag());
  return decipher.update(sealed).length + decipher.final().length + cipher.getAuthTag().toString("hex");
}

export default {
  "SHA-256": hashing("sha256"),
  "SHA-512": hashing("sha512"),
  "SHA-1": hashing("sha1"),
  "MD5": hashing("md5"),
  "hash short strings": sized(20, on(ids, (items) => items.map((id) => createHash("sha256").update(id).digest("hex")))),
  "HMAC": sized(20, on(ids, (items) => items.map((id) => createHmac("sha256", key).update(id).digest("base64url")))),
  "subtle.digest": sized(5, on(ids, async (items) =>
    (await Promise.all(items.map((id) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(id))))).length)),
  "AES-GCM": sized(10_000, on(bytes, sealAndOpen)),
  "AES-CBC": sized(10_000, on(bytes, (data) => createCipheriv("aes-256-cbc", key, nonce).update(data).subarray(-16).toString("hex"))),
  "PBKDF2": (n) => () => pbkdf2Sync("password", "salt", n, 32, "sha256").toString("hex"),
  "randomUUID": sized(50, (n) => () => new Set(list(n, () => randomUUID())).size),
  "randomBytes": sized(20, (n) => () => list(n, () => randomBytes(16).toString("hex").length)),
};
