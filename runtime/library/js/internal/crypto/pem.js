// Keys as text.

const { Buffer } = require('node:buffer');

const LABELS = {
  spki: 'PUBLIC KEY',
  pkcs8: 'PRIVATE KEY',
  sec1: 'EC PRIVATE KEY',
  pkcs1: 'RSA PRIVATE KEY',
  'pkcs1-public': 'RSA PUBLIC KEY',
  certificate: 'CERTIFICATE',
};

function toPem(format, der) {
  const lines = der
    .toString('base64')
    .match(/.{1,64}/g)
    .join('\n');
  return `-----BEGIN ${LABELS[format]}-----\n${lines}\n-----END ${LABELS[format]}-----\n`;
}

/** The elements of a DER sequence, each with its header. */
function elementsOf(sequence) {
  const headerSize = (der) => 2 + (der[1] > 128 ? der[1] - 128 : 0);
  const elements = [];
  for (
    let rest = sequence.subarray(headerSize(sequence));
    rest.length > 0;
    rest = rest.subarray(elements.at(-1).length)
  ) {
    const size = headerSize(rest);
    elements.push(rest.subarray(0, size + (size > 2 ? rest.readUIntBE(2, size - 2) : rest.readUInt8(1))));
  }
  return elements;
}

function keyOfCertificate(der) {
  const fields = elementsOf(elementsOf(der)[0]);
  const hasVersion = fields[0][0] === 0xa0;
  return fields[hasVersion ? 6 : 5];
}

/** The format and the bytes of the first key in the text that `isWanted`. */
function fromPem(text, isWanted) {
  for (const [, label, body] of text.matchAll(/-----BEGIN ([A-Z ]+)-----([^-]*)-----END \1-----/g)) {
    const [format, der] = [
      Object.keys(LABELS).find((name) => LABELS[name] === label),
      Buffer.from(body, 'base64'),
    ];
    if (format && isWanted(format))
      return format === 'certificate' ? ['spki', keyOfCertificate(der)] : [format, der];
  }
  throw new Error(
    text.includes('ENCRYPTED') ? 'Encrypted keys are not supported' : 'The text holds no such key',
  );
}

module.exports = { fromPem, toPem };
