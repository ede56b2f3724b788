import { build } from 'esbuild';

/** A Rollup and Vite plugin that bundles the worker into the string that `worker-source.ts` exports. */
export const inlineWorker = {
  name: 'inline-worker',
  enforce: 'pre',
  async load(id) {
    if (!id.endsWith('worker-source.ts')) return null;
    const entryPoints = [id.replace(/-source\.ts$/, '.ts')];
    const options = { bundle: true, minify: true, format: 'iife', target: 'es2022', legalComments: 'none' };
    const { outputFiles } = await build({ entryPoints, ...options, write: false });
    return `export const WORKER_SOURCE = ${JSON.stringify(outputFiles[0].text)};`;
  },
};
