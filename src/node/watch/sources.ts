import ignore from 'ignore';
import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { quotePattern } from '../../model/compare/tokens.js';
import { isInspectorFile } from '../../project/paths.js';
import { ifPresent } from '../node-files.js';
import type { ServerConfig, StdioConfig, WatchPatterns } from '../servers/server-config.js';
import { hasCode } from '../system.js';
import { isInstalled, traceImports } from './imports.js';

const LARGE_PROJECT = 5000;
const UNREADABLE = ['ENOTDIR', 'EACCES', 'EPERM'];
export const MAX_PATHS = 20_000;
export const TOO_MANY = `The source has more than ${MAX_PATHS.toLocaleString('en')} files and folders. Name the server's own with --watch-path or dev.watch.`;

const CODE =
  /\.([cm]?[jt]s|[jt]sx|py|go|rs|rb|php|java|kts?|scala|clj|[cf]s|swift|dart|exs?|erl|hs|lua|pl|r|jl|zig|[ch](pp)?|cc|sh|ps1)$|^\.env$/i;
/** What editors and running programs leave beside the source. */
const JUNK_FILE = /~$|^\.?#|^\.DS_Store$|\.(sw[a-p]|tmp(\..*)?|log|pid|pyc|db|sqlite3?)$|-(wal|shm|journal)$/i;
const SKIPPED_FOLDER = /^(\..*|node_modules|__pycache__|venv|site-packages)$/;

export const isCode = (file: string): boolean => CODE.test(basename(file));

/** With forward slashes, and empty for the folder itself. Undefined for a path outside it. */
export function pathIn(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll(sep, '/');
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner;
}

/** Some of the files under one folder. Its predicates get paths relative to `base`. */
interface Tree {
  base: string;
  includesFolder(folder: string): boolean;
  includesFile(file: string): boolean;
}

const isSourceFolder = (folder: string): boolean => !folder.split('/').some((name) => SKIPPED_FOLDER.test(name));
const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
const nearestFolder = (path: string): string =>
  isFolder(path) || dirname(path) === path ? path : nearestFolder(dirname(path));
const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);

const oneFile = (file: string): Tree => ({
  base: dirname(file),
  includesFolder: () => false,
  includesFile: (name) => name === basename(file),
});

function projectCode(root: string): Tree {
  const file = join(root, '.gitignore');
  const rules = ignore({ allowRelativePaths: true }).add(existsSync(file) ? readFileSync(file, 'utf8') : '');
  return {
    base: root,
    includesFolder: (folder) => isSourceFolder(folder) && !rules.ignores(`${folder}/`),
    includesFile: (path) => isCode(path) && (basename(path) === '.env' || !rules.ignores(path)),
  };
}

/** A script imports its neighbours. Outside the project its folder may be a home folder, so none below it counts. */
function codeBeside(script: string, root: string): Tree[] {
  const base = dirname(script);
  const inProject = pathIn(root, base);
  if (inProject === '') return [];
  return [
    { base, includesFolder: (folder) => inProject !== undefined && isSourceFolder(folder), includesFile: isCode },
  ];
}

/** A file, a folder or a glob. */
function treeOf(pattern: string, folder: string): Tree {
  const path = real(resolve(folder, pattern));
  if (isFolder(path))
    return { base: path, includesFolder: isSourceFolder, includesFile: (file) => !JUNK_FILE.test(basename(file)) };
  // A folder that exists is no pattern, though its name may hold brackets, as "Program Files (x86)" does.
  const known = nearestFolder(path);
  const { base, glob } = picomatch.scan(pathIn(known, path) ?? '');
  if (!glob || existsSync(path)) return oneFile(path);
  const matches = picomatch(glob, { dot: true });
  return {
    base: real(resolve(known, base)),
    includesFolder: (inner) => isSourceFolder(inner) && /\/|\*\*/.test(glob),
    includesFile: (file) => matches(file) && !JUNK_FILE.test(basename(file)),
  };
}

function contains({ base, includesFolder, includesFile }: Tree, file: string): boolean {
  const path = pathIn(base, file);
  return Boolean(path && includesFile(path) && (!path.includes('/') || includesFolder(dirname(path))));
}

/** A script counts before it exists, since it may not be built yet. An installed program such as `node` does not. */
function filesNamedBy({ command, args, cwd = '.' }: StdioConfig, root: string): string[] {
  const fileOf = (word: string): string => real(resolve(cwd, word.replace(/^-[\w-]+=/, '')));
  const isOwnProgram = /[/\\]/.test(command) && (isCode(command) || pathIn(root, fileOf(command)) !== undefined);
  return [...(isOwnProgram ? [command] : []), ...args]
    .map(fileOf)
    .filter((file) => (existsSync(file) ? statSync(file).isFile() : isCode(file) && pathIn(root, file)))
    .filter((file) => !JUNK_FILE.test(basename(file)));
}

/** Whether the command runs a published package, and so none of the project's code. */
function runsPackage({ command, args, cwd = '.' }: StdioConfig, root: string): boolean {
  const [word = '', ...rest] = args.filter((arg) => !arg.startsWith('-'));
  const name = word.replace(/(?<=.)@.*/, '');
  if (!/^(npx|bunx|uvx)(\.cmd|\.exe)?$/.test(basename(command)) || !/^@?\w[\w./-]*$/.test(name)) return false;
  if (/^(tsx|ts-node|node|nodemon|vite-node|jiti|tsc)$/.test(name) || rest.includes('.')) return false;
  const isOwn = ['package.json', 'pyproject.toml'].some((file) => {
    const text = existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : '';
    // Its dependencies are listed with a version.
    return new RegExp(
      String.raw`name"?\s*[:=]\s*"${quotePattern(name)}"|${quotePattern(name)}"?\s*[:=]\s*"[a-z.]`,
    ).test(text);
  });
  const links = [name, `.bin/${name}`].map((path) => resolve(cwd, 'node_modules', path));
  return !isOwn && links.every((path) => isInstalled(real(path)));
}

/** Whether a folder holds so many entries that watching them all would be slow. */
function isLarge({ base, includesFolder }: Tree): boolean {
  const folders = [''];
  let count = 0;
  for (const folder of folders) {
    for (const entry of entriesOf(join(base, folder))) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isDirectory() && includesFolder(path)) folders.push(path);
      if ((entry.isDirectory() || isCode(path)) && ++count > LARGE_PROJECT) return true;
    }
  }
  return false;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (hasCode(error, 'ENOENT', ...UNREADABLE)) return [];
    throw error;
  }
}

/** The files that make up one server. */
export class Sources {
  /** The files that its command names. */
  readonly named: string[];
  /** Those of the imported code, if no more than that is watched. */
  importedFolders: string[] = [];
  private readonly program?: string;
  private readonly trees: Tree[];
  private readonly excluded: Tree[];
  /** The code that it imports, where that is known and the project holds more than this server. */
  private imported?: Set<string>;
  /** Only the imported code is watched. */
  private isNarrow = false;
  /** It is an installed package. What it is pointed at may be the project's, but its code is not. */
  private isForeign = false;

  /** @param chosen Watched instead of the project's code. A pattern that starts with `!` leaves files out. */
  constructor(
    private readonly root: string,
    config: ServerConfig,
    chosen: WatchPatterns[] = [],
  ) {
    const trees = (isExclusion: boolean): Tree[] =>
      chosen.flatMap(({ folder, patterns }) =>
        patterns
          .filter((pattern) => pattern.startsWith('!') === isExclusion)
          .map((pattern) => treeOf(pattern.slice(isExclusion ? 1 : 0), folder)),
      );
    this.named = 'url' in config ? [] : filesNamedBy(config, root);
    this.program = 'url' in config ? undefined : real(resolve(config.cwd ?? '.', config.command));
    this.excluded = trees(true);
    this.trees = trees(false);
    if (!this.trees.length) this.trees = this.defaultTrees(config);
    this.trees.push(...this.named.map(oneFile));
  }

  /** Where to start looking. The project's root covers the folders in it, which a build may delete and make again. */
  get folders(): string[] {
    const bases = this.trees.map(({ base }) => (pathIn(this.root, base) === undefined ? base : this.root));
    return [...new Set([...bases, ...this.importedFolders.filter((it) => pathIn(this.root, it) === undefined)])];
  }

  has(file: string): boolean {
    const isIn = (tree: Tree): boolean => contains(tree, file);
    // A file that is made beside imported ones may be the one that an import lacks.
    const isBeside = isCode(file) && this.importedFolders.includes(dirname(file));
    return (
      (isBeside || this.trees.some(isIn)) &&
      !this.excluded.some(isIn) &&
      !isInspectorFile(pathIn(this.root, file) ?? '')
    );
  }

  mayContain(folder: string): boolean {
    return (
      this.importedFolders.some((imported) => pathIn(folder, imported) !== undefined) ||
      this.trees.some(({ base, includesFolder }) => {
        const path = pathIn(base, folder);
        return pathIn(folder, base) !== undefined || (path !== undefined && includesFolder(path));
      })
    );
  }

  /** Whether the server may use any of these files, which were just saved. */
  isAffectedBy(files: string[]): boolean {
    const watched = files.filter((file) => this.has(file));
    const before = this.imported;
    if (!watched.length || !before) return watched.length > 0;
    const { files: now, isComplete } = traceImports(this.named.filter(isCode), this.root);
    this.noteImports(now);
    const isUsed = (file: string): boolean => before.has(file) || now.has(file) || this.named.includes(file);
    return !isComplete || watched.some((file) => isUsed(file) || basename(file) === '.env');
  }

  /** Milliseconds since its code last changed. Any other file may be the server's own data. */
  async codeAge(): Promise<number> {
    const { root, program = '' } = this;
    const imported = this.isForeign ? this.named.filter(isCode) : this.imported;
    const isKnown = imported && (this.isForeign || !this.isNarrow);
    const files = isKnown ? [...imported, join(root, '.env'), program].filter((it) => this.has(it)) : await this.code();
    const stats = await Promise.all(files.map((file) => ifPresent(stat(file), ...UNREADABLE)));
    // Not `mtime`, which a copy or a move keeps.
    return Date.now() - Math.max(0, ...stats.map((found) => found?.ctimeMs ?? 0));
  }

  private defaultTrees(config: ServerConfig): Tree[] {
    const { root } = this;
    const scripts = this.named.filter(isCode);
    const project = projectCode(root);
    const all = [project, ...scripts.flatMap((script) => codeBeside(script, root))];
    if ('url' in config) return all;
    // A script among a package's arguments is its config or its data.
    this.isForeign = runsPackage(config, root) || (scripts.length > 0 && scripts.every(isInstalled));
    const isRun = this.isForeign || (scripts.length > 0 && !/^(npm|pnpm|yarn|make)\b/.test(basename(config.command)));
    this.isNarrow = isRun && isLarge(project);
    if (!this.isNarrow && !(isRun && config.hasSiblings)) return all;
    const { files, isComplete } = traceImports(scripts, root);
    if (isComplete || this.isNarrow) this.noteImports(files);
    if (!this.isNarrow) return all;
    // What it loads as it runs is most likely below its script.
    return [oneFile(join(root, '.env')), ...(isComplete ? [] : all.slice(1))];
  }

  private noteImports(files: Set<string>): void {
    this.imported = files;
    const own = this.isNarrow ? [...files].filter((file) => !isInstalled(file)) : [];
    this.importedFolders = [...new Set(own.map((file) => dirname(file)))];
  }

  private async code(): Promise<string[]> {
    const { folders } = this;
    const files: string[] = [];
    for (const folder of folders) {
      for (const entry of (await ifPresent(readdir(folder, { withFileTypes: true }), ...UNREADABLE)) ?? []) {
        const path = join(folder, entry.name);
        if (entry.isDirectory() && this.mayContain(path)) folders.push(path);
        else if (entry.isFile() && (isCode(path) || path === this.program) && this.has(path)) files.push(path);
      }
      if (folders.length + files.length > MAX_PATHS) throw new Error(TOO_MANY);
    }
    return files;
  }
}
