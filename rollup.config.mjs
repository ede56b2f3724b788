import commonjs from '@rollup/plugin-commonjs';
import json from '@rollup/plugin-json';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { readFileSync } from 'node:fs';
import license from 'rollup-plugin-license';
import esbuild from 'rollup-plugin-esbuild';
import { minifySync } from 'vite';
import { appSandbox } from './scripts/app-sandbox.mjs';
import { inlineWorker } from './scripts/inline-worker.mjs';
import { litNodeBuilds } from './scripts/lit-node-builds.mjs';
import { panelChunks } from './scripts/panel-chunks.mjs';
import { tagEntries, tagTypes } from './scripts/tag-entries.mjs';

const typescript = () => esbuild({ target: 'es2022', tsconfig: 'tsconfig.json' });
const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
/** Any other package is bundled, and users do not install it. */
const isInstalled = (id) =>
  Object.keys({ ...dependencies, ...peerDependencies }).some((name) => `${id}/`.startsWith(`${name}/`));
/** It adds no banner, so its copy of each chunk is dropped, and with it a source map five times the size. */
function licences(folder, name = 'THIRD-PARTY-LICENSES.txt') {
  const plugin = license({ sourcemap: false, thirdParty: { output: `${folder}/${name}` } });
  return { ...plugin, renderChunk: (...chunk) => void plugin.renderChunk(...chunk) };
}

/** Leaves other packages' text, and chunks that are nearly all theirs, out of the source maps. That would be most of an install. */
const ownSourcesOnly = {
  name: 'own-sources-only',
  generateBundle(_options, bundle) {
    for (const file of Object.values(bundle).filter(({ fileName }) => fileName.endsWith('.map'))) {
      const map = JSON.parse(file.source);
      if (map.sources.filter((path) => path.includes('node_modules')).length > 0.9 * map.sources.length) {
        const chunk = bundle[file.fileName.replace(/\.map$/, '')];
        chunk.code = chunk.code.replace(/^\/\/# sourceMappingURL=.*\n?$/m, '');
        delete bundle[file.fileName];
        continue;
      }
      map.sourcesContent = map.sourcesContent?.map((text, at) =>
        map.sources[at].includes('node_modules') ? null : text,
      );
      file.source = JSON.stringify(map);
    }
  },
};

/** A warning about our own code, or an import that does not resolve, fails the build. */
function onwarn({ code, message, id, ids = [id] }) {
  const isOthers = ids.every((file) => file?.includes('node_modules'));
  if (code === 'UNRESOLVED_IMPORT' || !isOthers) throw new Error(message);
}

/** Vite's minifier, Oxc. Its output gzips smaller than esbuild's. */
const minify = (options) => ({
  name: 'minify',
  renderChunk(source, { fileName }, { sourcemap }) {
    const { code, map, errors } = minifySync(fileName, source, {
      module: true,
      sourcemap: Boolean(sourcemap),
      ...options,
    });
    if (errors.length) this.error(`Cannot minify ${fileName}: ${errors[0].message}`);
    return { code, map };
  },
});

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
  json(),
  minify({ compress: { target: 'es2022' } }),
  appSandbox,
  ownSourcesOnly,
];

const builds = {
  // Not minified, so it can be read without source maps.
  lib: {
    input: {
      index: 'src/index.ts',
      records: 'src/records.ts',
      'vscode-webview': 'src/vscode-webview.ts',
      'react-support': 'src/react/index.ts',
    },
    external: isInstalled,
    preserveEntrySignatures: 'strict',
    output: {
      dir: 'dist/lib',
      chunkFileNames: 'chunks/[name].js',
      hoistTransitiveImports: false,
      minifyInternalExports: false,
    },
    plugins: [
      tagEntries('tags/'),
      inlineWorker,
      typescript(),
      nodeResolve({ browser: true }),
      commonjs(),
      json(),
      tagTypes,
      appSandbox,
      licences('dist/lib'),
    ],
  },
  browser: {
    input: {
      'mcp-inspector-elements': 'src/index.ts',
      'open-page': 'src/open-page.ts',
      'vscode-webview': 'src/vscode-webview.ts',
    },
    preserveEntrySignatures: 'strict',
    output: {
      ...chunked,
      dir: 'dist/browser',
      chunkFileNames: '[name]-[hash:7].js',
      manualChunks: panelChunks(),
      onlyExplicitManualChunks: true,
    },
    plugins: [...forBrowsers(), licences('dist/browser')],
  },
  // A build of its own: a file for each tag would cost the pages that load them all more bytes and more requests.
  tags: {
    preserveEntrySignatures: 'strict',
    // Merged into their neighbours, small chunks would bring the badges code that they do not use.
    output: {
      ...chunked,
      experimentalMinChunkSize: 500,
      sourcemapExcludeSources: true,
      dir: 'dist/browser/tags',
      chunkFileNames: 'chunks/[name]-[hash:7].js',
    },
    plugins: [tagEntries(), ...forBrowsers()],
  },
  // Extensions bundle the host again, perhaps as CommonJS, so the libraries become plain modules here.
  cli: {
    input: { cli: 'src/node/cli.ts', 'webview-host': 'src/node/webview-host.ts' },
    output: {
      dir: 'dist/node',
      chunkFileNames: '[name].js',
      hoistTransitiveImports: false,
      banner: ({ name }) => (name === 'cli' ? '#!/usr/bin/env node' : ''),
    },
    plugins: [
      typescript(),
      nodeResolve({ preferBuiltins: true, exportConditions: ['node'] }),
      // undici needs node:sqlite only for a cache that is not used, and Node 20 lacks it.
      commonjs({ ignore: ['node:sqlite', 'bufferutil', 'utf-8-validate'] }),
      json(),
      // Names stay, so that a stack trace can be read.
      minify({ compress: false, mangle: false }),
      licences('dist/node'),
    ],
  },
  // Bundled, so that users do not install the 1.x SDK and its HTTP stack.
  sample: {
    input: 'demo/sample-server/stdio.ts',
    external: ['zod', /^zod\//, '@cfworker/json-schema'],
    output: { file: 'dist/node/sample-server.js' },
    plugins: [
      typescript(),
      nodeResolve({ preferBuiltins: true }),
      commonjs(),
      json(),
      licences('dist/node', 'sample-server.LICENSES.txt'),
    ],
  },
};

// `rollup -c --environment ONLY:cli` builds one of them.
export default Object.entries(builds)
  .filter(([name]) => (process.env.ONLY ?? name) === name)
  .map(([, build]) => ({ ...build, onwarn }));
