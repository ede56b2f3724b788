import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve } from 'node:path';

const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts'];
const MAX_FILES = 2000;
const MAX_LENGTH = 5_000_000;
const LITERAL = /(['"`])([\w@.~#$/-][\w@.~#$/ \\[\]()-]{0,250})\1/g;
const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g;
const PYTHON_IMPORT = /^\s*(?:from\s+([\w.]+)\s+import\s+\(?([\w\s,]*)|import\s+([\w., ]+))/gm;
/** Code that finds other code as it runs. */
const COMPUTED =
  /(?<![\w.])(?:import|require)\s*\(\s*(?!['"][^'"]*['"]\s*[,)])|\breaddir|\bglob|importlib|__import__|pkgutil|sys\.path/;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
export const isInstalled = (path: string): boolean => /[/\\](node_modules|site-packages)([/\\]|$)/.test(path);

function scriptsAt(path: string): string[] {
  // TypeScript imports `a.ts` as `a.js`.
  const stems = [path, path.replace(SCRIPT, ''), join(path, 'index')];
  return [path, ...stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending))].filter(
    (file) => SCRIPT.test(file) && isFile(file),
  );
}

/** Whether a bare name is a package that was installed. An alias or a workspace is more of the project's code. */
function isPackage(specifier: string, folder: string): boolean {
  const [name = ''] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
  const path = join(folder, 'node_modules', name);
  if (existsSync(path)) return isInstalled(realpathSync(path));
  return dirname(folder) !== folder && isPackage(specifier, dirname(folder));
}

/** Whether an import leads to a file or a package. */
function isResolved(name: string, folder: string): boolean {
  if (!name.startsWith('.')) return isBuiltin(name) || isInstalled(name) || isPackage(name, folder);
  return isFile(resolve(folder, name)) || scriptsAt(resolve(folder, name)).length > 0;
}

/** Any string that names a script counts, since a worker or a child process is started by its path. */
function scriptImports(file: string, text: string, root: string): string[] {
  const folder = dirname(file);
  const paths = new Set([...text.matchAll(LITERAL)].map(([, , path = '']) => path));
  return [...paths].flatMap((path) => {
    if (!path.startsWith('.') && !SCRIPT.test(path) && !path.endsWith('.py')) return [];
    const places = [resolve(folder, path), resolve(root, path)];
    return path.endsWith('.py') ? places.filter(isFile) : places.flatMap(scriptsAt);
  });
}

/** All of a package counts once any of it is imported. */
function pythonImports(file: string, text: string, bases: string[]): string[] {
  const names = [...text.matchAll(PYTHON_IMPORT)].flatMap((match) => match.slice(1).join(' ').match(/\w+/g) ?? []);
  const folders = new Set([dirname(file), dirname(dirname(file)), ...bases]);
  const places = [...folders].flatMap((folder) => names.map((name) => join(folder, name)));
  return places.flatMap((path) => {
    const inside = existsSync(path) && !isFile(path) ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [];
    return [`${path}.py`, ...inside.map((name) => join(path, name))].filter((it) => it.endsWith('.py') && isFile(it));
  });
}

/** The code that some scripts can reach. Without `isComplete`, they may use any other code too. */
export function traceImports(scripts: string[], root: string): { files: Set<string>; isComplete: boolean } {
  const files = new Set(scripts);
  const bases = [root, join(root, 'src'), ...scripts.map((script) => dirname(script))];
  let isComplete = true;
  for (const file of files) {
    if (isInstalled(file)) continue;
    const isPython = file.endsWith('.py');
    const isReadable = (isPython || SCRIPT.test(file)) && isFile(file) && statSync(file).size <= MAX_LENGTH;
    if (!isReadable || files.size > MAX_FILES) {
      isComplete = false;
      continue;
    }
    const text = readFileSync(file, 'utf8');
    const specifiers = isPython ? [] : [...text.matchAll(SPECIFIER)];
    if (COMPUTED.test(text) || !specifiers.every(([, name = '']) => isResolved(name, dirname(file))))
      isComplete = false;
    for (const other of isPython ? pythonImports(file, text, bases) : scriptImports(file, text, root))
      files.add(realpathSync.native(other));
  }
  return { files, isComplete };
}
