import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import type { Fields } from '../../util/json/fields.js';
import { type AskInput, describeInput, inputVariable } from './config-inputs.js';

/** What a config needs from the program that reads it. */
export interface ConfigHost {
  ask: AskInput;
  warn(message: string): void;
  env: Record<string, string | undefined>;
}

// Other shapes, such as ${1} or ${file%.js}, belong to a shell script in the arguments.
const VARIABLE = /\$\{(\/|[A-Za-z_]\w*)(?::([^}]*))?\}/g;

/** Fills in the `${…}` of VS Code, Cursor and Claude Code. An input is asked for once. */
export class Variables {
  private readonly answers = new Map<string, string | undefined>();
  private readonly unset = new Set<string>();

  constructor(
    /** The project that the config belongs to. */
    readonly folder: string,
    private readonly config: Fields,
    private readonly host: ConfigHost,
  ) {}

  /** `path` names the field in errors. What is filled in is not expanded again. */
  async expand(text: string, path: string): Promise<string> {
    let expanded = '';
    let position = 0;
    for (const { 0: variable, 1: name = '', 2: argument, index } of text.matchAll(VARIABLE)) {
      expanded += text.slice(position, index) + (await this.valueOf(name, argument, `${path} uses ${variable}`));
      position = index + variable.length;
    }
    return expanded + text.slice(position);
  }

  private async valueOf(name: string, argument: string | undefined, use: string): Promise<string> {
    const { folder, host } = this;
    if (argument?.startsWith('-')) {
      const fallback = argument.slice(1);
      return host.env[name] || (name === 'CLAUDE_PROJECT_DIR' ? folder : fallback);
    }
    if (argument === undefined) {
      const value = this.builtIn(name) ?? host.env[name] ?? (name === 'CLAUDE_PROJECT_DIR' ? folder : undefined);
      if (value === undefined) throw new Error(`${use}, but the environment variable ${name} is not set`);
      return value;
    }
    if (name === 'input') return this.input(argument, use);
    if (name === 'workspaceFolder' && argument === basename(folder)) return folder;
    if (name !== 'env')
      throw new Error(`${use}, which only the editor can fill in. Write the value, or use \${env:NAME}`);
    return host.env[argument] ?? this.leaveEmpty(argument, use);
  }

  /** As VS Code does, but not silently. */
  private leaveEmpty(name: string, use: string): string {
    if (!this.unset.has(name)) this.host.warn(`${use}, which is not set, so it is empty.`);
    this.unset.add(name);
    return '';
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
      this.answers.set(id, this.host.env[variable] ?? (await this.host.ask(describeInput(this.config, id))));
    }
    const answer = this.answers.get(id);
    if (answer !== undefined) return answer;
    throw new Error(`${use}, which has no value. Answer its prompt, or set the environment variable ${variable}`);
  }
}
