import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import type { Fields } from '../../util/json/fields.js';
import { type AskInput, describeInput, inputVariable } from './config-inputs.js';
import type { ConfigRules } from './config-rules.js';
import { variableIn } from '../servers/environment.js';
import { IS_WINDOWS } from '../system.js';
import { readText } from '../node-files.js';

/** What a config needs from the program that reads it. */
export interface ConfigHost {
  ask: AskInput;
  warn(message: string): void;
  env: Record<string, string | undefined>;
}

// Other shapes, such as ${1}, ${file%.js}, ${KEY:?} or ${KEY:0:4}, belong to a shell script in the arguments.
// A fallback may hold variables, two levels deep.
const VARIABLE = /\$\{(\/|[A-Za-z_]\w*)(?::(?![=?+ ]|(?<!input:)\d+[:}])((?:\$\{(?:\$\{[^{}]*\}|[^{}])*\}|[^}])*))?\}/g;
const OPENCODE_VARIABLE = /\{(env|file):([^}]+)\}/g;
const VARIABLE_OR_NAME = new RegExp(String.raw`${VARIABLE.source}|\$([A-Za-z_]\w*)`, 'g');
const ANY_VARIABLE = new RegExp(String.raw`${VARIABLE_OR_NAME.source}|%(\w+)%`, 'g');

/** What a config field is for. No server can be reached at an `address` that has a variable left in it. */
export type FieldRole = 'address' | 'env or headers' | 'other';

/** Fills in a config's variables. An input is asked for once. */
export class Variables {
  /** The answers so far to inputs that are secret. */
  readonly passwords = new Set<string>();
  private readonly answers = new Map<string, string | undefined>();
  private readonly unset = new Set<string>();

  constructor(
    /** The project that the config belongs to. */
    readonly folder: string,
    private readonly config: Fields,
    readonly host: ConfigHost,
    readonly rules: ConfigRules,
  ) {}

  /** `path` names the field in errors, and `own` is the entry's `env`. What is filled in is not expanded again. */
  async expand(text: string, path: string, role: FieldRole, own: object): Promise<string> {
    const { variables, leavesOwnVariables } = this.rules;
    if (variables === 'none') return text;
    let expanded = '';
    let position = 0;
    for (const match of text.matchAll(this.patternFor(role))) {
      const { 0: variable, 1: braced, 2: argument, index } = match;
      const bare = match[3] ?? match[4];
      const name = braced ?? bare ?? '';
      if (leavesOwnVariables && role === 'other' && argument === undefined && Object.hasOwn(own, name)) continue;
      const use = `${path} uses ${variable}`;
      const fill = (fallback: string): Promise<string> => this.expand(fallback, path, role, own);
      const value = bare ? variableIn(this.host.env, name) : await this.valueOf(name, argument, use, fill);
      expanded += text.slice(position, index) + (value ?? this.whenUnset(name, variable, use, role));
      position = index + variable.length;
    }
    return expanded + text.slice(position);
  }

  private patternFor(role: FieldRole): RegExp {
    const { variables, hasWindowsVariables } = this.rules;
    if (variables === 'opencode') return OPENCODE_VARIABLE;
    if (hasWindowsVariables && IS_WINDOWS && role === 'env or headers') return ANY_VARIABLE;
    return variables ? VARIABLE_OR_NAME : VARIABLE;
  }

  private whenUnset(name: string, written: string, use: string, role: FieldRole): string {
    const { unset } = this.rules;
    if (unset === 'refused' || role === 'address') {
      throw new Error(`${use}, but the environment variable ${name} is not set`);
    }
    return this.fallback(name, use, unset === 'empty in env and headers' && role === 'env or headers' ? '' : written);
  }

  /** Undefined for a `${NAME}` that is not set. */
  private async valueOf(
    name: string,
    argument: string | undefined,
    use: string,
    fill: (fallback: string) => Promise<string>,
  ): Promise<string | undefined> {
    const { folder, host, rules } = this;
    const projectFolder = name === 'CLAUDE_PROJECT_DIR' ? folder : undefined;
    const value = variableIn(host.env, name) ?? projectFolder;
    if (argument === undefined) return this.builtIn(name) ?? value;
    if (argument.startsWith('-')) {
      return (rules.keepsEmptyValue ? value : value || projectFolder) ?? fill(argument.slice(1));
    }
    if (name === 'file' && rules.variables === 'opencode') return this.fileText(argument, use);
    if (name === 'input') return this.input(argument, use);
    if (name === 'workspaceFolder' && argument === basename(folder)) return folder;
    if (name !== 'env')
      throw new Error(`${use}, which only the editor can fill in. Write the value, or use \${env:NAME}`);
    return variableIn(host.env, argument) ?? this.fallback(argument, use, '');
  }

  /** What the config's own program puts for a variable that is not set, but not silently. */
  private fallback(name: string, use: string, text: string): string {
    if (!this.unset.has(name))
      this.host.warn(`${use}, which is not set, so it is ${text ? 'left as written' : 'empty'}.`);
    this.unset.add(name);
    return text;
  }

  /** Such a file most often holds a key. */
  private async fileText(written: string, use: string): Promise<string> {
    const text = (await readText(resolve(this.folder, written.replace(/^~(?=[/\\])/, homedir))))?.trim();
    if (text === undefined) throw new Error(`${use}, which does not exist`);
    if (text) this.passwords.add(text);
    return text;
  }

  private builtIn(name: string): string | undefined {
    if (['workspaceFolder', 'workspaceRoot', 'cwd'].includes(name)) return this.folder;
    if (name === 'workspaceFolderBasename') return basename(this.folder);
    if (name === 'userHome') return homedir();
    return name === 'pathSeparator' || name === '/' ? sep : undefined;
  }

  private async input(id: string, use: string): Promise<string> {
    const variable = inputVariable(id);
    if (!this.answers.has(id)) {
      const input = describeInput(this.config, id);
      const given = variableIn(this.host.env, variable) ?? (await this.host.ask(input));
      this.answers.set(id, given);
      if (given && input.password) this.passwords.add(given);
    }
    const answer = this.answers.get(id);
    if (answer !== undefined) return answer;
    throw new Error(`${use}, which has no value. Answer its prompt, or set the environment variable ${variable}`);
  }
}
