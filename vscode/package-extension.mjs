import spawn from 'cross-spawn';
import { build } from 'esbuild';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Fetched when it is needed, since it is large and nothing else uses it. */
const VSCE = '@vscode/vsce@3.6.0';

const here = (path) => join(import.meta.dirname, path);
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function run(command, args, cwd) {
  const { status, error } = spawn.sync(command, args, { cwd, stdio: 'inherit' });
  if (status !== 0)
    throw new Error(`"${command} ${args.join(' ')}" failed: ${error?.message ?? `exit code ${status}`}`);
}

/** Lays out the extension's files in `target`, from the built package in `packageFolder`. */
export async function assemble(packageFolder, target) {
  const { exports, version } = readJson(join(packageFolder, 'package.json'));
  const common = { bundle: true, target: 'es2022', logLevel: 'warning' };
  const forNode = {
    ...common,
    platform: 'node',
    // The package's dependencies, at the versions in the lockfile.
    nodePaths: [here('../node_modules')],
    // jsonc-parser's `main` cannot be bundled.
    mainFields: ['module', 'main'],
  };
  await build({
    ...forNode,
    entryPoints: [here('src/agent.ts')],
    outfile: join(target, 'agent.mjs'),
    format: 'esm',
    // CommonJS dependencies load Node's own modules with `require`.
    banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
  });
  await build({
    ...forNode,
    entryPoints: [here('src/extension.ts')],
    outfile: join(target, 'extension.cjs'),
    external: ['vscode'],
    alias: { 'mcp-inspector-elements/vscode': join(packageFolder, exports['./vscode'].default) },
  });
  const bundle = { path: './inspector/vscode-webview.js', external: true };
  await build({
    ...common,
    entryPoints: [here('webview/page.ts'), here('webview/page.css')],
    outdir: join(target, 'media'),
    format: 'esm',
    plugins: [{ name: 'bundle', setup: ({ onResolve }) => onResolve({ filter: /\/vscode\/webview$/ }, () => bundle) }],
  });
  const filter = (file) => !file.endsWith('.map');
  cpSync(join(packageFolder, 'dist/browser'), join(target, 'media/inspector'), { recursive: true, filter });
  cpSync(join(packageFolder, 'LICENSE'), join(target, 'LICENSE.txt'));
  cpSync(here('README.md'), join(target, 'README.md'));
  const files = ['extension.cjs', 'agent.mjs', 'media', 'LICENSE.txt', 'README.md'];
  const manifest = { ...readJson(here('package.json')), version, files };
  writeFileSync(join(target, 'package.json'), JSON.stringify(manifest, null, 2));
}

/** Zips a laid-out extension into the file `vsix`. */
export function zip(folder, vsix) {
  run('npx', ['--yes', VSCE, 'package', '--no-dependencies', '--allow-missing-repository', '--out', vsix], folder);
}

/** Builds the package, packs it, and makes the `.vsix` from that tarball. Resolves with the file's path. */
export async function packageExtension() {
  const { name, version } = readJson(here('../package.json'));
  const vsix = here(`../${name}-${version}.vsix`);
  const work = mkdtempSync(join(tmpdir(), 'mcp-inspector-vsix-'));
  try {
    run('npm', ['pack', '--loglevel=warn', '--pack-destination', work], here('..'));
    run('tar', ['-xzf', `${name}-${version}.tgz`], work);
    await assemble(join(work, 'package'), join(work, 'extension'));
    zip(join(work, 'extension'), vsix);
    return vsix;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
