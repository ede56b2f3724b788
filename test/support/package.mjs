import { execFile } from 'node:child_process';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inRepo, tempFolder } from './cli.mjs';

/** Runs a program, and returns its stdout. A failure's message holds its output. */
export async function run(cwd, command, ...args) {
  try {
    return (await promisify(execFile)(command, args, { cwd, shell: process.platform === 'win32' })).stdout;
  } catch (cause) {
    throw new Error(`${cause.message}\n${cause.stdout}`, { cause });
  }
}

/** Packs the current build. Returns the tarball's path and the files in it. */
export async function pack() {
  const folder = tempFolder();
  // From a copy: npm runs `prepare` even with --ignore-scripts, and a rebuild would pull dist from under other tests.
  const { scripts, ...manifest } = JSON.parse(await readFile(inRepo('package.json'), 'utf8'));
  await writeFile(join(folder, 'package.json'), JSON.stringify(manifest));
  for (const path of [...manifest.files, 'README.md', 'LICENSE'])
    await cp(inRepo(path), join(folder, path), { recursive: true });
  const [{ filename, files }] = JSON.parse(await run(folder, 'npm', 'pack', '--json'));
  return { tarball: join(folder, filename), files: files.map(({ path }) => path) };
}

/** A new project outside the checkout, with `packages` installed. */
export async function projectWith(packages, files = {}) {
  const folder = tempFolder({ 'package.json': '{"type":"module","private":true}', ...files });
  await run(folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...packages);
  return folder;
}

const USE_ENTRIES = `
  const root = await import('mcp-inspector-elements');
  const bundle = await import('mcp-inspector-elements/bundle');
  const { queryRecords } = await import('mcp-inspector-elements/records');
  console.log(JSON.stringify([typeof root.getInspector(), typeof bundle.getInspector, queryRecords(undefined).totalRecords]));`;

/** What the bin and the entries give in Node, where there is no DOM. */
export async function useInstalled(folder) {
  return {
    bin: JSON.parse(await run(folder, 'npx', '--no-install', 'mcp-inspector-elements', 'records')).totalRecords,
    entries: JSON.parse(await run(folder, process.execPath, '--input-type=module', '--eval', USE_ENTRIES)),
  };
}

export const WORKING = { bin: 0, entries: ['object', 'function', 0] };
