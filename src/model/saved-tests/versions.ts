import { isObject, stringifyJson } from '../../util/json/json.js';
import type { Test, TestRun } from './types.js';

/** Noted for a nested test that was missing or broken, so that its repair makes the run stale. */
export const NO_VERSION = 'none';

/** 64-bit FNV-1a over code units. It notices edits, not forgeries; `crypto.subtle` is missing on plain `http://`. */
export function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let index = 0; index < text.length; index++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(index))) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, '0');
}

function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sortKeys(value[key])]));
}

/** Changes with what a test does, not with its name, layout, key order or comments. Stored runs depend on this rule. */
export const versionOf = ({ version, server, timeoutMs, roots, fixture, steps, cleanup }: Test): string =>
  fingerprint(stringifyJson(sortKeys({ version, server, timeoutMs, roots, fixture, steps, cleanup })));

/** Whether a test that took part in the run has changed, broken or gone since. */
export function isStale(
  { testVersions }: Pick<TestRun, 'testVersions'>,
  currentVersions: ReadonlyMap<string, string>,
): boolean {
  return Object.entries(testVersions).some(([id, version]) => (currentVersions.get(id) ?? NO_VERSION) !== version);
}
