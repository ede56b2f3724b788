import commonjs from '@rollup/plugin-commonjs';
import json from '@rollup/plugin-json';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { isAbsolute } from 'node:path';
import esbuild from 'rollup-plugin-esbuild';
import { minifySync } from 'vite';
import { appSandbox } from './scripts/app-sandbox.mjs';
import { inlineWorker } from './scripts/inline-worker.mjs';
import { litNodeBuilds } from './scripts/lit-node-builds.mjs';
import { bundledTagEntries, libraryTagEntries } from './scripts/tag-entries.mjs';

const typescript = () => esbuild({ target: 'es2022', tsconfig: 'tsconfig.json' });
const isPackage = (id, importer) => importer !== undefined && !id.startsWith('.') && !isAbsolute(id);

/** A warning about our own code, or an import that does not resolve, fails the build. */
function onwarn({ code, message, id, ids = [id] }) {
  const isOthers = ids.every((file) => file?.includes('node_modules'));
  if (code === 'UNRESOLVED_IMPORT' || !isOthers) throw new Error(message);
}

/** Vite's minifier, Oxc. Its output gzips smaller than esbuild's. */
const minify = {
  name: 'minify',
  renderChunk(source, { fileName }) {
    const options = { module: true, sourcemap: true, compress: { target: 'es2022' } };
    const { code, map, errors } = minifySync(fileName, source, options);
    if (errors.length) this.error(`Cannot minify ${fileName}: ${errors[0].message}`);
    return { code, map };
  },
};

const chunked = {
  sourcemap: true,
  hashCharacters: 'base36',
  experimentalMinChunkSize: 1500,
  generatedCode: { preset: 'es2015', symbols: false },
  freeze: false,
};

const forBrowsers = () => [
  inlineWorker,
  typescript(),
  litNodeBuilds,
  // Without `browser`, the MCP client brings a validator that a strict CSP blocks.
  nodeResolve({ browser: true }),
  commonjs(),
  minify,
  appSandbox,
];

const builds = {
  lib: {
    input: ['src/index.ts', 'src/records.ts', 'src/vscode-webview.ts'],
    external: isPackage,
    output: { dir: 'dist/lib', preserveModules: true, preserveModulesRoot: 'src', sourcemap: true },
    plugins: [inlineWorker, typescript(), libraryTagEntries, appSandbox],
  },
  browser: {
    input: {
      'mcp-inspector-elements': 'src/index.ts',
      'open-page': 'src/open-page.ts',
      'vscode-webview': 'src/vscode-webview.ts',
    },
    preserveEntrySignatures: 'strict',
    output: { ...chunked, dir: 'dist/browser', chunkFileNames: '[name]-[hash:7].js' },
    plugins: forBrowsers(),
  },
  // A build of its own: a file for each tag would cost the pages that load them all more bytes and more requests.
  tags: {
    preserveEntrySignatures: 'strict',
    // Merged into their neighbours, small chunks would bring the badges code that they do not use.
    output: {
      ...chunked,
      experimentalMinChunkSize: 500,
      dir: 'dist/browser/tags',
      chunkFileNames: 'chunks/[name]-[hash:7].js',
    },
    plugins: [bundledTagEntries, ...forBrowsers()],
  },
  cli: {
    input: 'src/node/cli.ts',
    external: isPackage,
    output: {
      dir: 'dist/node',
      sourcemap: true,
      chunkFileNames: '[name].js',
      banner: ({ isEntry }) => (isEntry ? '#!/usr/bin/env node' : ''),
    },
    plugins: [typescript()],
  },
  // Extensions bundle this again. jsonc-parser goes in now, since its default build breaks when esbuild bundles it.
  vscode: {
    input: { host: 'src/node/webview-host.ts' },
    external: (id, importer) => isPackage(id, importer) && id !== 'jsonc-parser',
    treeshake: { moduleSideEffects: 'no-external' },
    output: { dir: 'dist/vscode', chunkFileNames: '[name].js', hoistTransitiveImports: false },
    plugins: [typescript(), nodeResolve()],
  },
  // Bundled, so that users do not install the 1.x SDK and its HTTP stack.
  sample: {
    input: 'demo/sample-server/stdio.ts',
    external: ['zod', /^zod\//, '@cfworker/json-schema'],
    output: { file: 'dist/node/sample-server.js' },
    plugins: [typescript(), nodeResolve({ preferBuiltins: true }), commonjs(), json()],
  },
};

// `rollup -c --environment ONLY:cli` builds one of them.
export default Object.entries(builds)
  .filter(([name]) => (process.env.ONLY ?? name) === name)
  .map(([, build]) => ({ ...build, onwarn }));
