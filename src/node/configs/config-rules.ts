import { resolve, sep } from 'node:path';
import type { EnvSyntax } from './env-file.js';
import { type Dialect, GEMINI, OPENCODE, ZED } from './dialects.js';

/** How one program reads its MCP config, where programs differ. */
export interface ConfigRules {
  /** Recognises the program's files by their path, written with forward slashes. */
  path: RegExp;
  /** Its config in a project, which is read when no server is named. */
  projectFile?: string;
  syntax?: 'toml';
  /** The file holds other settings too, so it may have no servers. */
  isShared?: boolean;
  /** Servers may be at the top level, with no key around them. */
  allowsBareServers?: boolean;
  /** Which text is a variable: by default, only `${…}`. */
  variables?: 'none' | 'with $NAME' | 'opencode';
  /** Where its servers are, and how its entries are spelt, if not as most programs have them. */
  dialect?: Dialect;
  /** What becomes of an unset `${NAME}`: by default, it is kept as written. */
  unset?: 'refused' | 'empty in env and headers';
  /** On Windows, `%NAME%` is a variable in `env` and `headers`. */
  hasWindowsVariables?: boolean;
  /** The program fills in nothing, so a `${NAME}` that the entry's own `env` sets is the server's to fill in. */
  leavesOwnVariables?: boolean;
  /** `${NAME:-fallback}` takes an empty value rather than the fallback. */
  keepsEmptyValue?: boolean;
  /** The first of these files that the project has, or else the home folder, fills in variables that are not set. */
  variableFiles?: string[];
  /** `env.PATH` goes after the inherited one, and `null` removes an inherited variable. */
  editsEnvironment?: boolean;
  /** An argument that is only `~` is the home folder. */
  expandsLoneTilde?: boolean;
  envFile?: EnvSyntax;
  /** The variable that tells a stdio server the project's folder. */
  folderVariable?: string;
  /** The redirect URI that a client is registered with for this program. `callbackPort` sets its port. */
  redirectUri?: string;
}

const CLAUDE_CODE = {
  keepsEmptyValue: true,
  folderVariable: 'CLAUDE_PROJECT_DIR',
  redirectUri: 'http://localhost/callback',
};

const OPENCODE_RULES = { isShared: true, variables: 'opencode', dialect: OPENCODE } as const;

/** In the order in which a project's files are read. */
const PROGRAMS: Record<string, ConfigRules> = {
  'VS Code': {
    path: /\/(\.vscode|User(\/profiles\/[^/]+)?)\/[^/]+\.json$/,
    projectFile: '.vscode/mcp.json',
    editsEnvironment: true,
    expandsLoneTilde: true,
    envFile: 'vscode',
  },
  'Claude Code': { ...CLAUDE_CODE, path: /\/\.mcp\.json$/, projectFile: '.mcp.json', allowsBareServers: true },
  'Claude Code, for a user': { ...CLAUDE_CODE, path: /\/\.claude\.json$/ },
  'Claude Desktop': { path: /\/claude_desktop_config\.json$/, leavesOwnVariables: true },
  Cursor: { path: /\/\.cursor\/[^/]+\.json$/, projectFile: '.cursor/mcp.json' },
  'Gemini CLI': {
    path: /\/\.gemini\/[^/]+\.json$/,
    projectFile: '.gemini/settings.json',
    isShared: true,
    variables: 'with $NAME',
    unset: 'empty in env and headers',
    hasWindowsVariables: true,
    keepsEmptyValue: true,
    variableFiles: ['.gemini/.env', '.env'],
    dialect: GEMINI,
    redirectUri: 'http://localhost:7777/oauth/callback',
  },
  Codex: { path: /\.toml$/i, projectFile: '.codex/config.toml', syntax: 'toml', isShared: true, variables: 'none' },
  opencode: { ...OPENCODE_RULES, path: /\/opencode\.json$/i, projectFile: 'opencode.json' },
  'opencode, with comments': { ...OPENCODE_RULES, path: /\/opencode\.jsonc$/i, projectFile: 'opencode.jsonc' },
  Zed: {
    path: /\/\.?zed\/settings\.json$/i,
    projectFile: '.zed/settings.json',
    isShared: true,
    variables: 'none',
    dialect: ZED,
  },
};

const ANY_OTHER: ConfigRules = { path: /^/, unset: 'refused' };

export const PROJECT_CONFIGS = Object.values(PROGRAMS).flatMap(({ projectFile }) => projectFile ?? []);

/** The rules of the program that a file was written for. */
export function rulesOf(file: string): ConfigRules {
  const path = resolve(file).replaceAll(sep, '/');
  return Object.values(PROGRAMS).find((rules) => rules.path.test(path)) ?? ANY_OTHER;
}
