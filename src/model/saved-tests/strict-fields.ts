import { Fields, type Kind } from '../../util/json/fields.js';

/** `Fields` where a slip must not pass as "no expectation": unknown keys and nulls are errors. */
export class StrictFields extends Fields {
  constructor(value: unknown, path: string, known: readonly string[]) {
    super(value, path);
    const stray = Object.keys(this.raw).find((key) => !known.includes(key));
    if (stray === undefined) return;
    const choices = known.length ? `The keys here are ${known.join(', ')}` : 'There are no keys here';
    throw new TypeError(`${this.pathOf(stray)} is not a known key. ${choices}`);
  }

  override optional<T>(key: string, kind: Kind<T>): T | undefined {
    return this.raw[key] === undefined ? undefined : this.required(key, kind);
  }
}

/** Checked before anything else, since a newer format may have keys that this one refuses. */
export function checkVersion({ raw: { version }, path }: Fields, supported: number): void {
  const versions = Array.from({ length: supported }, (_item, index) => index + 1);
  if (version === undefined || versions.includes(version as number)) return;
  const where = path ? `${path}.version` : 'version';
  if (typeof version === 'number' && version > supported) {
    throw new TypeError(`${where} is ${version}, and this release reads up to ${supported}. Update the inspector`);
  }
  throw new TypeError(`${where} must be the number ${versions.join(' or ')}, but it is ${JSON.stringify(version)}`);
}
