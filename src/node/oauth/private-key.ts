import { createPrivateKey, type JsonWebKey } from 'node:crypto';
import { jsonInText } from '../../util/json/json.js';

const ALGORITHMS: Record<string, string> = {
  RSA: 'RS256',
  'P-256': 'ES256',
  'P-384': 'ES384',
  'P-521': 'ES512',
  Ed25519: 'EdDSA',
};
const PRIVATE_PARTS = ['d', 'p', 'q', 'dp', 'dq', 'qi'];

const PEM_BLOCK = /(-----BEGIN [A-Z ]*PRIVATE KEY-----)([^-]+)(-----END [A-Z ]+-----)/;

/** A key in a CI variable often has its line breaks escaped, or turned into spaces. */
function linesOf(pem: string): string[] {
  const [, begin = '', body = '', end = ''] = PEM_BLOCK.exec(pem.replace(/\\[rn]/g, '\n')) ?? [];
  return [begin, ...body.trim().split(/\s+/), end];
}

/** Reads a PEM or a JWK. The error never quotes it. */
export function readPrivateKey(text: string): { jwk: JsonWebKey; usualAlgorithm: string; kid?: string } {
  const given = jsonInText(text) as JsonWebKey | undefined;
  let jwk: JsonWebKey;
  try {
    const key = createPrivateKey(given ? { key: given, format: 'jwk' } : linesOf(text).join('\n'));
    jwk = key.export({ format: 'jwk' });
  } catch (cause) {
    if (text.includes('ENCRYPTED')) throw new Error('has a passphrase. Remove it with "openssl pkey"', { cause });
    const isPublic = /PUBLIC KEY|CERTIFICATE/.test(text) || (given?.kty && !given.d);
    throw new Error(isPublic ? 'is a public key. Give the private one' : 'is not a private key in PEM or JWK form', {
      cause,
    });
  }
  const usualAlgorithm = typeof given?.alg === 'string' ? given.alg : ALGORITHMS[jwk.crv ?? jwk.kty ?? ''];
  if (!usualAlgorithm) throw new Error('must be an RSA, P-256, P-384, P-521 or Ed25519 key');
  return { jwk, usualAlgorithm, kid: typeof given?.kid === 'string' ? given.kid : undefined };
}

/** The key, and each piece of it that a message might quote. */
export function secretsInKey(text: string): string[] {
  const jwk = jsonInText(text) as JsonWebKey | undefined;
  const pieces = jwk ? PRIVATE_PARTS.map((part) => jwk[part]) : linesOf(text).filter((line) => !line.startsWith('-'));
  return [text, ...pieces.filter((piece) => typeof piece === 'string')];
}
