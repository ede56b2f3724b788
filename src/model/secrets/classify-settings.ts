import { pathKeys } from '../servers/redact.js';
import { wordsOfName } from './secret-names.js';
import { isLong, SHORTEST_SECRET } from './spellings.js';

/** What the user gave a server. Any of it may hold a secret. */
export interface Settings {
  /** Configured variables and headers. */
  named?: [string, string][];
  /** Our own environment, where most values have nothing to do with the server. */
  inherited?: Record<string, string | undefined>;
  args?: string[];
  url?: string;
  /** Known to be secrets: tokens, and answers to password prompts. */
  secrets?: string[];
}

export interface ClassifiedSettings {
  /** Hidden everywhere. */
  secrets: Set<string>;
  /** These may be secrets, or ordinary words of a tool's answer. They are hidden in errors and logs only. */
  possibleSecrets: Set<string>;
}

const SECRET_WORD =
  /(token|secret|passw(or)?d|passphrase|apikey)$|^(keys?|credentials?|auth|authorization|cookie|pass|pwd|pat|pin|sig|signature|jwt)$/;
/** The end of a name whose value describes something, as in TOKEN_FILE or SORT_KEY. */
const DESCRIBING =
  /(^| )(env|file|path|dir|root|home|sock|host|port|ur[li]|region|model|name|user|level|mode|type|version|prefix|tz|lang|accept|agent|provider|issuer|audience|domain|algorithm|method|strategy|scopes?|ttl|timeout|expiry|expires in|(sort|cache|primary|partition|project|public) key)$/;
/** Passwords of development setups, which are ordinary words too. */
export const STOCK_PASSWORD =
  /^(password|postgres|secret|example|default|changeme|testing|enabled|disabled|required|bearer|development|production|localhost|undefined)$/i;
/** Switches, and short passwords that anyone would try. */
const COMMON_WORD =
  /^(true|false|yes|off|none|null|auto|basic|root|admin|user|guest|pass|test|dev|demo|local|dummy|fake|mock|[*x]+)$/i;
/** Under these names, a short plain word or number is a setting, as in GROUP_KEY=name. */
const VAGUE_NAME = /^(keys?|auth|cookie|sig|signature|jwt)$/;
const PATH = /^(~?[/\\]|\.\.?[/\\]|[a-z]:[/\\])/i;
const PLAIN = /^([A-Z]?[a-z]+|[A-Z]+|[\d.:-]+|[a-z\d.-]+\.[a-z]+(:\d+)?|\w+:\/\/[^@?]*)$/;
/** `name=value` and `name: value`, as in a query, a connection string, a cookie or JSON. */
const PAIR =
  /(?<![\w.-])([\w.-]+)["']?\s*[=:]\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(?!\/\/)((?:Bearer |Basic )?[^\s;&"']+))/g;

/** Whether a value under a secret's name keeps anything from anyone. */
export const isWorthHiding = (value: string): boolean =>
  isLong(value) || (value.length >= SHORTEST_SECRET && !COMMON_WORD.test(value));

const looksRandom = (value: string): boolean =>
  (value.match(/[a-z\d]{20,}/gi) ?? []).some((run) => [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(run)));

function decoded(text: string, decode: (text: string) => string): string {
  try {
    return decode(text);
  } catch {
    return text; // It was not encoded after all.
  }
}

/** Finds the certain and the possible secrets. Plain words, numbers and paths under ordinary names are neither. */
export function classifySettings({
  named = [],
  inherited = {},
  args = [],
  url,
  secrets: known = [],
}: Settings): ClassifiedSettings {
  const secrets = new Set<string>();
  const possibleSecrets = new Set<string>();

  /** What is also given in the open, as a user's or a database's name. */
  const plain = new Set<string>();

  function addSecret(value: string): void {
    if (isWorthHiding(value.trim())) (STOCK_PASSWORD.test(value) ? possibleSecrets : secrets).add(value.trim());
    // Servers quote the "abc" of "Bearer abc" alone, and stderr comes a line at a time.
    const [, scheme, token] = /^(Bearer|Basic|Token|Bot|Api-?Key) +(\S+)$/i.exec(value) ?? [];
    if (token) addSecret(token);
    if (token && scheme?.toLowerCase() === 'basic') addSecret(decoded(token, atob).replace(/^[^:]*:/, ''));
    for (const line of value.split('\n')) possibleSecrets.add(line.trim());
  }

  function addParts(value: string): void {
    const [, user, password] = /:\/\/([^:/@\s]*)(?::(\S*))?@/.exec(value) ?? [];
    // Alone, the user is a key, unless it is a plain word such as "git".
    const credential = password ?? (user && !PLAIN.test(user) ? user : '');
    if (user && password) plain.add(user);
    for (const form of [credential, decoded(credential, decodeURIComponent)]) addSecret(form);
    const [address] = /https?:\/\/\S+/.exec(value) ?? [];
    for (const key of address && URL.canParse(address) ? pathKeys(address) : []) {
      (looksRandom(key) ? secrets : possibleSecrets).add(key);
    }
    for (const [, name = '', double, single, bare = ''] of value.replace(/:\/\/\S*@/, '://').matchAll(PAIR)) {
      const part =
        double === undefined ? (single ?? bare) : decoded(double, (text) => JSON.parse(`"${text}"`) as string);
      for (const form of new Set([part, decoded(part, decodeURIComponent)])) add(name, form, false);
    }
  }

  function add(name: string, value: string, isConfigured: boolean): void {
    const words = wordsOfName(name);
    const last = words.at(-1) ?? '';
    const isPath = PATH.test(value) && !/^[\w+/=]{30,}$/.test(/[A-Z].*\d|\d.*[A-Z]/.test(value) ? value : '');
    const isKeyFile = isPath && /^(key|credentials?|pwd)$/.test(last);
    const isPlain = isPath || PLAIN.test(value);
    const isSetting = isPlain && !isLong(value) && VAGUE_NAME.test(last);
    if (isKeyFile || isSetting || DESCRIBING.test(words.join(' '))) {
      if (!isSetting) plain.add(value);
      return addParts(value);
    }
    const isNamedSecret = SECRET_WORD.test(last) || (!isPlain && words.some((word) => SECRET_WORD.test(word)));
    if (isNamedSecret || (isConfigured && !isPlain && last !== 'id' && looksRandom(value))) addSecret(value);
    else if (isConfigured && !isPlain) possibleSecrets.add(value).add(value.replace(/^\w+ /, ''));
    addParts(value);
  }

  for (const value of known) {
    addSecret(value);
    addParts(value);
  }
  for (const [name, value] of named) add(name, value, true);
  for (const [name, value = ''] of Object.entries(inherited)) add(name, value, false);
  for (const [index, word] of args.entries()) {
    const [, flag = '', value] = /^--?([\w-]+)(?:=([^]*))?$/.exec(word) ?? [];
    const next = args[index + 1] ?? '';
    if (flag) add(flag, value ?? (next.startsWith('--') ? '' : next), false);
    else if (/^[\w-]+$/.test(word) && looksRandom(word)) possibleSecrets.add(word);
    else addParts(word);
  }
  if (url) {
    const { search, searchParams } = new URL(url);
    addParts(url);
    possibleSecrets.add(search.slice(1));
    for (const [name, value] of searchParams) add(name, value, true);
    // A UUID there may name a workspace, which answers name too.
    for (const key of pathKeys(url)) if (!/^[\da-f]{8}-[\da-f-]{27}$/i.test(key)) secrets.add(key);
  }
  for (const value of plain) if (!isLong(value)) secrets.delete(value);
  return { secrets, possibleSecrets };
}
