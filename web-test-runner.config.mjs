import { esbuildPlugin } from '@web/dev-server-esbuild';
import { chromeLauncher } from '@web/test-runner';
import { CHROME_ARGS, lightChromePath } from './scripts/browser.mjs';
import { inputPlugin } from './test/support/input-plugin.mjs';

/** The one CommonJS module that the browser code imports. A bundler converts it, but this server does not. */
const ajvFormats = {
  name: 'ajv-formats',
  transform: ({ path, body }) =>
    path.endsWith('/ajv-formats/dist/formats.js')
      ? `const exports = {};${body}\nexport const { fullFormats } = exports;`
      : undefined,
};

/** The sources import these as modules. Other JSON files are fixtures, which tests fetch as they are. */
const schemaModules = {
  name: 'schema-modules',
  resolveMimeType: ({ path }) => (path.startsWith('/schemas/') ? 'js' : undefined),
  transform: ({ path, body }) => (path.startsWith('/schemas/') ? `export default ${body};` : undefined),
};

export default {
  // Short for 127.0.0.1. Given that spelling or "localhost", the runner listens on every interface.
  hostname: '127.1',
  concurrency: 1,
  nodeResolve: { browser: true, exportConditions: ['browser', 'production'] },
  plugins: [
    esbuildPlugin({ ts: true, target: 'es2022', tsconfig: 'tsconfig.json' }),
    inputPlugin,
    ajvFormats,
    schemaModules,
  ],
  browsers: [chromeLauncher({ launchOptions: { executablePath: lightChromePath(), args: CHROME_ARGS } })],
  testFramework: { config: { timeout: 30_000 } },
  browserStartTimeout: 120_000,
  testsStartTimeout: 120_000,
  testsFinishTimeout: 300_000,
};
