import { fingerprint } from './versions.js';

// File names are limited in bytes, and whole paths are short on Windows.
const MAX_BYTES = 100;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)\d)$/;

/** A test's id: the lower-case words of its name, in any script, as a file name that every system allows. */
export function slugOf(name: string): string {
  const plain = name.normalize('NFKC').toLowerCase().normalize('NFC').trim();
  const slug = plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)?.join('-');
  const suffix = fingerprint(plain).slice(-8);
  if (!slug) return `test-${suffix}`;
  if (WINDOWS_DEVICE.test(slug)) return `${slug}-test`;
  const { read } = new TextEncoder().encodeInto(slug, new Uint8Array(MAX_BYTES));
  return read === slug.length ? slug : `${slug.slice(0, read).replace(/-$/, '')}-${suffix}`;
}
