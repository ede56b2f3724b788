import { ExactNumber, isObject, jsonInText } from '../../util/json/json.js';
import { HIDDEN } from '../servers/redact.js';
import { isCursorName, isSecretName } from './secret-names.js';
import { isWorthHiding, STOCK_PASSWORD } from './classify-settings.js';
import { isLong } from './spellings.js';
import { tokensIn } from './token-shapes.js';

/** Secret detection that needs Node. Apart from `variables`, it returns only secrets that the page sent to it. */
export interface SecretsHost {
  /** The parts of these texts that are configured secrets, or keys by a maintained rule set. */
  find(texts: string[]): Promise<string[]>;
  /** The `MCP_TEST_*` variables that are set. */
  variables: () => Promise<Record<string, string>>;
}

/** Names of objects whose members are secrets. In others, such as `token: { symbol, issuer }`, only `value` is one. */
const HOLDER = /(credentials?|secrets|passwords)$/i;
/** Names of metadata next to a secret, as in `credentials: { type, user, value }`. */
const DESCRIBING = /(type|kind|name|user|email|id|ur[li]|host|port|scopes?|scheme|region|at|in)$/i;
/** As in `token: "USDC"`. */
const SYMBOL = /^[A-Z]{2,5}$/;
const MAY_BE_SHORT = /pass|pwd|secret|pin|otp|cv[vc]/i;
const MAX_DEPTH = 100;

/** The text of a string or a number. */
export const scalarText = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber ? String(value) : undefined;

interface Scalar {
  text: string;
  key: string;
  isNamed: boolean;
  isNumber: boolean;
}

/** Every string, number and key, also of JSON inside a string. */
function* scalarsOf(value: unknown, key = '', isNamed = false, depth = 0): Generator<Scalar> {
  const text = scalarText(value);
  if (depth > MAX_DEPTH) return;
  if (text !== undefined) {
    yield { text, key, isNamed, isNumber: typeof value !== 'string' };
    yield* scalarsOf(jsonInText(text), key, false, depth + 1);
  } else if (Array.isArray(value)) {
    for (const item of value) yield* scalarsOf(item, key, isNamed, depth + 1);
  } else if (isObject(value)) {
    for (const [name, item] of Object.entries(value)) {
      // As in `{ name: "API_KEY", value: … }`.
      const label = name === 'value' ? (scalarText(value.name ?? value.key) ?? name) : name;
      const isInside = isNamed && (name === 'value' || (HOLDER.test(key) && !DESCRIBING.test(name)));
      yield { text: name, key: '', isNamed: false, isNumber: false };
      yield* scalarsOf(item, label, isInside || isSecretName(label), depth + 1);
    }
  }
}

/** The values whose names mark them as secret, at any depth. A header's scheme is no part of its secret. */
export function namedSecrets(value: unknown, counts = (_scalar: Scalar): boolean => true): string[] {
  return [...scalarsOf(value)]
    .filter(({ text, key, isNamed, isNumber }) => isNamed && !(/token$/i.test(key) && (isNumber || SYMBOL.test(text))))
    .filter(counts)
    .map(({ text }) => text.replace(/^(Bearer|Basic|Token) +/i, ''));
}

/** The secrets that are recognized by their format or by the host, whatever their key. */
export async function unnamedSecrets(value: unknown, host: SecretsHost | undefined): Promise<string[]> {
  const scalars = [...scalarsOf(value)];
  const texts = [...new Set(scalars.map(({ text }) => text))];
  // Some servers sign their cursors, which then look like any JWT.
  const cursors = new Set(
    scalars.filter(({ text, key }) => text.startsWith('eyJ') && isCursorName(key)).map(({ text }) => text),
  );
  // An example such as "postgres://user:pass@host" must not make a secret of that word.
  const isExample = (token: string): boolean =>
    STOCK_PASSWORD.test(token) || /^(pass|pwd?|[*x]+|[<[{$].*)$/i.test(token);
  const shaped = texts.flatMap(tokensIn).filter((token) => !cursors.has(token) && !isExample(token));
  return [...shaped, ...((await host?.find(texts)) ?? [])];
}

/** The secrets in what a server sent. There a short "token" or "key" is more likely a word or a count. */
export async function outputSecrets(value: unknown, host: SecretsHost | undefined): Promise<string[]> {
  const named = namedSecrets(value, ({ text, key }) => isLong(text) || (MAY_BE_SHORT.test(key) && isWorthHiding(text)));
  return [...named.filter((text) => text !== HIDDEN), ...(await unnamedSecrets(value, host))];
}
