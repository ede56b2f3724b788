import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { aBoolean, aName, anArray, aString, expect, type Fields, type Kind } from '../../util/json/fields.js';
import { ExactNumber, isObject } from '../../util/json/json.js';
import { readText } from '../node-files.js';
import type { Variables } from './config-variables.js';
import { parseEnvFile } from './env-file.js';
import type { HttpConfig, OAuthConfig, ServerConfig, StdioConfig } from './server-config.js';
import { isUrl } from './server-words.js';

const URL_KEYS = ['url', 'serverUrl', 'httpUrl'];
const OAUTH_KEYS = ['clientId', 'clientSecret', 'clientMetadataUrl', 'callbackPort', 'CLIENT_ID', 'CLIENT_SECRET'];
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
function splitCommand(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** One server of a config file. Its values are filled in only when it is resolved, since that may ask the user. */
export class ConfigEntry {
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
    if (!command) return this.httpServer();
    return { name: this.name, ...command, env: { ...(await this.envFile()), ...(await this.table('env')) } };
  }

  private urlKey(): string | undefined {
    const { fields } = this;
    const type = fields.optional('type', aString)?.trim().toLowerCase();
    const key = URL_KEYS.find((candidate) => fields.raw[candidate]);
    if (type === 'stdio' && fields.raw.command) return undefined;
    if (!key && !fields.raw.command) throw new Error(`${fields.path} has neither a "command" nor a "url"`);
    if (key && fields.raw.command && !type) {
      throw new Error(`${fields.path} has both a "command" and a "${key}". Remove one, or add a "type"`);
    }
    return key;
  }

  private async httpServer(): Promise<HttpConfig> {
    const key = this.urlKey() ?? 'url';
    const url = (await this.text(this.fields.required(key, aName), key)).trim();
    // The value is not quoted, since it may hold a key.
    if (!isUrl(url) || !URL.canParse(url)) throw new Error(`${this.fields.pathOf(key)} is not a valid http(s) URL`);
    const server = { name: this.name, url, headers: await this.table('headers') };
    const oauth = await this.oauth();
    return { ...server, ...(oauth && { oauth }) };
  }

  /** A registered OAuth client: `oauth` in VS Code and Claude Code, `auth` in Cursor. */
  private async oauth(): Promise<OAuthConfig | undefined> {
    const { oauth, auth } = this.fields.raw;
    if (!isObject(oauth) && !isObject(auth)) return undefined;
    const key = isObject(oauth) ? 'oauth' : 'auth';
    const given = await this.table(key, OAUTH_KEYS);
    const port = given.callbackPort;
    if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65_535)) {
      throw new Error(`${this.fields.pathOf(key)}.callbackPort must be a port number`);
    }
    return {
      clientId: given.clientId ?? given.CLIENT_ID,
      clientSecret: given.clientSecret ?? given.CLIENT_SECRET,
      clientMetadataUrl: given.clientMetadataUrl,
      callbackPort: port === undefined ? undefined : Number(port),
    };
  }

  private async envFile(): Promise<Record<string, string>> {
    const written = this.fields.optional('envFile', aString);
    if (!written) return {};
    const file = resolve(this.variables.folder, await this.text(written, 'envFile'));
    const text = await readText(file);
    if (text === undefined) throw new Error(`${this.fields.pathOf('envFile')} names ${file}, which does not exist`);
    return parseEnvFile(text);
  }

  /** Names and values, or `only` some of them. The values may be secrets, so no error quotes them. */
  private async table(key: string, only?: string[]): Promise<Record<string, string>> {
    const table = this.fields.raw[key] ?? {};
    if (!isObject(table)) throw new Error(`${this.fields.pathOf(key)} must be an object of names and values`);
    const entries: [string, string][] = [];
    for (const [name, value] of Object.entries(table)) {
      if (value === null || (only && !only.includes(name))) continue;
      const word = aWord.read(value);
      if (word === undefined) throw new Error(`${this.fields.pathOf(key)}.${name} must be a string`);
      entries.push([name, await this.expand(word, `${key}.${name}`)]);
    }
    return Object.fromEntries(entries);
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
    return /^~[/\\]/.test(written) ? homedir() + (await this.expand(written.slice(1), key)) : this.expand(written, key);
  }

  private expand(written: string, key: string): Promise<string> {
    const path = this.fields.pathOf(key);
    if (MANGLED_WINDOWS_PATH.test(written)) {
      throw new Error(`${path} looks like a Windows path with single backslashes. In JSON, write each as \\\\`);
    }
    return this.variables.expand(written, path);
  }
}
