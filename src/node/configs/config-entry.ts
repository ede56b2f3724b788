import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { aBoolean, aName, anArray, aString, expect, type Fields, type Kind } from '../../util/json/fields.js';
import { ExactNumber, isObject } from '../../util/json/json.js';
import { readText } from '../node-files.js';
import { consequencesOf, ignoredKeys, URL_KEYS } from './config-keys.js';
import { readOAuth } from './config-oauth.js';
import type { FieldRole, Variables } from './config-variables.js';
import { parseEnvFile } from './env-file.js';
import { variableIn } from '../servers/environment.js';
import type { HttpConfig, ServerConfig, StdioConfig } from '../servers/server-config.js';
import { isUrl } from '../servers/server-words.js';

/** `"D:\new\tool.js"` is valid JSON, but holds a line feed and a tab. */
const MANGLED_WINDOWS_PATH = /(^|=)([A-Za-z]:|\.{1,2})[\b\f\n\r\t]/;

/** People leave the quotes off ports and flags. A fraction is refused: 3.10 would arrive as 3.1. */
const aWord: Kind<string> = {
  expected: 'a string',
  read: (value) =>
    typeof value === 'string' ||
    typeof value === 'boolean' ||
    Number.isSafeInteger(value) ||
    value instanceof ExactNumber
      ? String(value)
      : undefined,
};

/** Splits at spaces outside quotes. Backslashes stay, since they are Windows paths. */
export function splitCommand(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** VS Code's `unix:///path/to.sock#/subpath` and `pipe:///pipe/name` are HTTP on a socket or a Windows pipe. */
function addressOf(written: string): Pick<HttpConfig, 'url' | 'socketPath'> {
  if (!/^(unix|pipe):\/\//i.test(written) || !URL.canParse(written)) return { url: written };
  const { protocol, pathname, hash } = new URL(written);
  const path = decodeURIComponent(pathname);
  const socketPath = protocol === 'pipe:' ? `\\\\.${path.replaceAll('/', '\\')}` : path;
  return { url: `http://localhost/${hash.replace(/^#\/?/, '')}`, socketPath };
}

function roleOf(key: string): FieldRole {
  if (['command', 'cwd', ...URL_KEYS].includes(key)) return 'address';
  return /^(env|headers)\./.test(key) ? 'env or headers' : 'other';
}

const quoted = (keys: string[]): string => keys.map((key) => JSON.stringify(key)).join(', ');

/** One server of a config file. Its values are filled in only when it is resolved, since that may ask the user. */
export class ConfigEntry {
  private readonly secrets = new Set<string>();

  constructor(
    readonly name: string,
    private readonly fields: Fields,
    private readonly variables: Variables,
  ) {}

  get isDisabled(): boolean {
    return this.fields.optional('disabled', aBoolean) === true || this.fields.optional('enabled', aBoolean) === false;
  }

  /** The command line, or undefined for an HTTP server. */
  async command(): Promise<Required<Pick<StdioConfig, 'command' | 'args' | 'cwd'>> | undefined> {
    const { fields } = this;
    if (this.urlKey() !== undefined) return undefined;
    const cwd = resolve(this.variables.folder, await this.text(fields.optional('cwd', aString) ?? '.', 'cwd'));
    const written = fields.required('command', aName).trim();
    const args = fields.optional('args', anArray) ?? [];
    // Cursor takes a whole command line here. Splitting comes first, as a folder's name may have a space.
    const whole = await this.text(written, 'command');
    const isOneWord = !/[\s"']/.test(written) || existsSync(resolve(cwd, whole));
    const words = isOneWord ? [whole] : await this.texts(splitCommand(written), () => 'command');
    const [command = '', ...leading] = words;
    if (!command) throw new Error(`${fields.pathOf('command')} is empty`);
    return { command, args: [...leading, ...(await this.texts(args, (index) => `args[${index}]`))], cwd };
  }

  async resolve(): Promise<ServerConfig> {
    const command = await this.command();
    const server = command ? { name: this.name, ...command, ...(await this.environment()) } : await this.httpServer();
    const ignored = ignoredKeys(this.fields, command ? 'stdio' : 'http');
    const warning = [`the inspector ignores ${quoted(ignored)}.`, ...consequencesOf(ignored)].join(' ');
    if (ignored.length) this.variables.host.warn(`${this.fields.path}: ${warning}`);
    const watch = await this.watch();
    return { ...server, ...(watch && { watch }), ...(this.secrets.size > 0 && { secrets: [...this.secrets] }) };
  }

  /** VS Code's `dev.watch`: one glob, or a list. */
  private async watch(): Promise<ServerConfig['watch']> {
    const { dev } = this.fields.raw;
    const written = isObject(dev) && dev.watch ? [dev.watch].flat() : [];
    const patterns = await this.texts(written, () => 'dev.watch');
    return patterns.length ? { folder: this.variables.folder, patterns } : undefined;
  }

  private async environment(): Promise<Pick<StdioConfig, 'env' | 'inherited'>> {
    const { rules, host, folder } = this.variables;
    const env = await this.envFile();
    const inherited: StdioConfig['inherited'] = rules.folderVariable ? { [rules.folderVariable]: folder } : {};
    for (const [name, value] of Object.entries(await this.table('env'))) {
      const before =
        rules.editsEnvironment &&
        name.toUpperCase() === 'PATH' &&
        (variableIn(env, name) ?? variableIn(host.env, name));
      env[name] = before ? before + delimiter + value : value;
    }
    for (const [name, value] of Object.entries(this.fields.child('env')?.raw ?? {})) {
      if (value !== null || !rules.editsEnvironment) continue;
      inherited[name] = undefined;
      Reflect.deleteProperty(env, name);
    }
    return { env, ...(Object.keys(inherited).length > 0 && { inherited }) };
  }

  private urlKey(): string | undefined {
    const { fields } = this;
    const type = fields.optional('type', aString)?.trim().toLowerCase();
    const key = URL_KEYS.find((candidate) => fields.raw[candidate]);
    if (type === 'stdio' && fields.raw.command) return undefined;
    if (!key && !fields.raw.command) {
      const empty = ['command', ...URL_KEYS].find((candidate) => candidate in fields.raw);
      if (empty) throw new Error(`${fields.pathOf(empty)} is empty`);
      const keys = quoted(Object.keys(fields.raw));
      throw new Error(`${fields.path} has neither a "command" nor a "url"${keys && `. Its keys are ${keys}`}`);
    }
    if (key && fields.raw.command && !type) {
      throw new Error(`${fields.path} has both a "command" and a "${key}". Remove one, or add a "type"`);
    }
    return key;
  }

  private async httpServer(): Promise<HttpConfig> {
    const key = this.urlKey() ?? 'url';
    const { url, socketPath } = addressOf((await this.text(this.fields.required(key, aName), key)).trim());
    // The value is not quoted, since it may hold a key.
    if (!isUrl(url) || !URL.canParse(url)) throw new Error(`${this.fields.pathOf(key)} is not a valid http(s) URL`);
    const server = { name: this.name, url, ...(socketPath && { socketPath }), headers: await this.headers() };
    const oauth = await readOAuth(
      this.fields,
      (value, at) => (at.endsWith('.privateKeyFile') ? this.text(value, at) : this.setting(value, at)),
      this.variables.folder,
      this.variables.rules.redirectUri,
    );
    return { ...server, ...(oauth && { oauth }) };
  }

  /** All but `headers` are Codex's, which names variables rather than expanding them. */
  private async headers(): Promise<Record<string, string>> {
    const { env } = this.variables.host;
    const headers = { ...(await this.table('headers')), ...(await this.table('http_headers')) };
    for (const [name, variable] of Object.entries(await this.table('env_http_headers'))) {
      const value = env[variable]?.trim();
      if (value) headers[name] = value;
      else
        this.variables.host.warn(
          `${this.fields.pathOf('env_http_headers')}.${name} names a variable that is not set, so it is not sent.`,
        );
    }
    const variable = this.fields.optional('bearer_token_env_var', aName);
    if (variable === undefined) return headers;
    if (env[variable]) return { ...headers, Authorization: `Bearer ${env[variable]}` };
    // People put the token itself here by mistake.
    const which = /^[A-Z][A-Z\d_]*$/.test(variable) ? `the environment variable ${variable}, which` : 'a variable that';
    throw new Error(`${this.fields.pathOf('bearer_token_env_var')} names ${which} is not set`);
  }

  private async envFile(): Promise<Record<string, string>> {
    const written = this.fields.optional('envFile', aString);
    if (!written) return {};
    const file = resolve(this.variables.folder, await this.text(written, 'envFile'));
    const text = await readText(file);
    if (text === undefined) throw new Error(`${this.fields.pathOf('envFile')} names ${file}, which does not exist`);
    return parseEnvFile(text, this.variables.rules.envFile);
  }

  private async table(key: string): Promise<Record<string, string>> {
    const table = this.fields.raw[key] ?? {};
    if (!isObject(table)) throw new Error(`${this.fields.pathOf(key)} must be an object of names and values`);
    const entries: [string, string][] = [];
    for (const [name, value] of Object.entries(table)) {
      if (value !== null) entries.push([name, await this.setting(value, `${key}.${name}`)]);
    }
    return Object.fromEntries(entries);
  }

  /** The value may be a secret, so no error quotes it. */
  private async setting(value: unknown, key: string): Promise<string> {
    const word = aWord.read(value);
    if (word === undefined) throw new Error(`${this.fields.pathOf(key)} must be a string`);
    return this.expand(word, key);
  }

  /** One after another, so that prompts do not overlap. */
  private async texts(values: unknown[], keyOf: (index: number) => string): Promise<string[]> {
    const texts: string[] = [];
    for (const [index, value] of values.entries()) texts.push(await this.text(value, keyOf(index)));
    return texts;
  }

  /** A command, argument or path. No shell is involved, so `~` is ours to expand. */
  private async text(value: unknown, key: string): Promise<string> {
    const written = expect(value, aWord, this.fields.pathOf(key));
    const isHome =
      /^~[/\\]/.test(written) || (written === '~' && (key === 'cwd' || this.variables.rules.expandsLoneTilde));
    return isHome ? homedir() + (await this.expand(written.slice(1), key)) : this.expand(written, key);
  }

  private async expand(written: string, key: string): Promise<string> {
    const path = this.fields.pathOf(key);
    if (MANGLED_WINDOWS_PATH.test(written)) {
      throw new Error(`${path} looks like a Windows path with single backslashes. In JSON, write each as \\\\`);
    }
    const text = await this.variables.expand(written, path, roleOf(key), Object(this.fields.raw.env));
    for (const password of this.variables.passwords) if (text.includes(password)) this.secrets.add(password);
    return text;
  }
}
