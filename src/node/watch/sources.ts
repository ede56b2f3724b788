import ignore from 'ignore';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { isInspectorFile } from '../../project/paths.js';
import { ifPresent } from '../node-files.js';
import type { ServerConfig, StdioConfig, WatchPatterns } from '../servers/server-config.js';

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

/** The files that make up one server. */
export class Sources {
  /** The files that its command names. */
  readonly named: string[];
  private readonly program?: string;
  private readonly trees: Tree[];
  private readonly excluded: Tree[];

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
    if (!this.trees.length)
      this.trees.push(projectCode(root), ...this.named.filter(isCode).flatMap((script) => codeBeside(script, root)));
    this.trees.push(...this.named.map(oneFile));
  }

  /** Where to start looking. The project's root covers the folders in it, which a build may delete and make again. */
  get folders(): string[] {
    return [...new Set(this.trees.map(({ base }) => (pathIn(this.root, base) === undefined ? base : this.root)))];
  }

  has(file: string): boolean {
    const isIn = (tree: Tree): boolean => contains(tree, file);
    return this.trees.some(isIn) && !this.excluded.some(isIn) && !isInspectorFile(pathIn(this.root, file) ?? '');
  }

  mayContain(folder: string): boolean {
    return this.trees.some(({ base, includesFolder }) => {
      const path = pathIn(base, folder);
      return pathIn(folder, base) !== undefined || (path !== undefined && includesFolder(path));
    });
  }

  /** Milliseconds since its code last changed. Any other file may be the server's own data. */
  async codeAge(): Promise<number> {
    const unreadable = ['ENOTDIR', 'EACCES', 'EPERM'];
    const folders = this.folders;
    const files: string[] = [];
    for (const folder of folders) {
      for (const entry of (await ifPresent(readdir(folder, { withFileTypes: true }), ...unreadable)) ?? []) {
        const path = join(folder, entry.name);
        if (entry.isDirectory() && this.mayContain(path)) folders.push(path);
        else if (entry.isFile() && this.has(path) && (isCode(path) || path === this.program)) files.push(path);
      }
      if (folders.length + files.length > MAX_PATHS) throw new Error(TOO_MANY);
    }
    const stats = await Promise.all(files.map((file) => ifPresent(stat(file), ...unreadable)));
    // Not `mtime`, which a copy or a move keeps.
    return Date.now() - Math.max(0, ...stats.map((found) => found?.ctimeMs ?? 0));
  }
}
