import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { inRepo } from '../support/cli.mjs';
import { pack, projectWith, run, useInstalled, WORKING } from '../support/package.mjs';
import { button, newProfile, pickTool, visit } from '../support/page.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { serveSite } from '../support/site.mjs';

const app = (name) => readFileSync(inRepo(`test/package/apps/${name}`), 'utf8');
const pageOf = (script) =>
  `<div id="app"></div><script type="module">const server = location.hash.slice(1); ${script}</script>`;
const compilerOptions = {
  strict: true,
  noEmit: true,
  jsx: 'react-jsx',
  module: 'preserve',
  target: 'es2022',
  types: [],
};

const FILES = {
  'react.tsx': app('react.tsx'),
  'App.vue': app('App.vue'),
  'sdk.ts': `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
    import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
    import { getInspector } from 'mcp-inspector-elements';
    const transport = () => new StreamableHTTPClientTransport(new URL(location.href));
    await new Client({ name: 'a', version: '1' }).connect(getInspector().observe(transport()));
    await getInspector().connect({ transport });`,
  'react.html': pageOf(`import { createElement } from 'react'; import { createRoot } from 'react-dom/client';
    import { App } from './react.tsx'; createRoot(document.getElementById('app')).render(createElement(App, { server }));`),
  'vue.html': pageOf(
    `import { createApp } from 'vue'; import App from './App.vue'; createApp(App, { server }).mount('#app');`,
  ),
  'render.js': `import { createElement } from 'react'; import { renderToString } from 'react-dom/server';
    import { App } from './react.tsx'; console.log(renderToString(createElement(App, { server: '/mcp' })));`,
  'tsconfig.json': JSON.stringify({ compilerOptions, files: ['react.tsx'] }),
  'tsconfig.sdk.json': JSON.stringify({
    compilerOptions: { ...compilerOptions, skipLibCheck: true },
    files: ['sdk.ts'],
  }),
  'tsconfig.vue.json': JSON.stringify({
    compilerOptions: { ...compilerOptions, jsx: 'preserve', skipLibCheck: true },
    files: ['App.vue'],
  }),
  'vite.config.js': `import vue from '@vitejs/plugin-vue';
    export default {
      plugins: [vue({ template: { compilerOptions: { isCustomElement: (tag) => tag.startsWith('mcp-') } } })],
      // StrictMode does its work twice only in React's development build.
      define: { 'process.env.NODE_ENV': '"development"' },
      build: { rollupOptions: { input: ['react.html', 'vue.html'] } },
    };`,
};
const FRAMEWORKS = ['react@19', 'react-dom@19', '@types/react@19', 'vue@3', 'vue-tsc@3', '@vitejs/plugin-vue@6'];

let tarball, project;
const npx = (...args) => run(project, 'npx', '--no-install', ...args);

before(async () => {
  ({ tarball } = await pack());
  project = await projectWith(
    [tarball, ...FRAMEWORKS, 'vite@8', 'typescript@6.0', '@modelcontextprotocol/sdk@1'],
    FILES,
  );
  await npx('vite', 'build');
});

test('publint and are-the-types-wrong are clean', async () => {
  assert.match(await run(inRepo(''), 'npx', '--no-install', 'publint', '--strict', tarball), /All good/);
  assert.match(await run(inRepo(''), 'npx', '--no-install', 'attw', '--profile', 'esm-only', tarball), /🟢/);
});

for (const [framework, ...check] of [
  ['react', 'tsc'],
  ['vue', 'vue-tsc', '-p', 'tsconfig.vue.json'],
]) {
  test(`a ${framework} app compiles with typed tags, and passes properties and events`, async (t) => {
    assert.equal(await npx(...check), '');
    const [site, { url }] = [
      await serveSite(t, {}, { folder: join(project, 'dist') }),
      await serveSdk2(t, { cors: true }),
    ];
    const page = await visit(await newProfile(t), `${site.origin}/${framework}.html#${url}`);
    await pickTool(page, 'echo');
    await page.locator('aside').getByRole('heading', { name: 'echo' }).waitFor();
  });
}

test('under StrictMode a call and a review each happen once, and props can come and go', async (t) => {
  const site = await serveSite(t, {}, { folder: join(project, 'dist') });
  const { url } = await serveSdk2(t, { cors: true });
  const page = await visit(await newProfile(t), `${site.origin}/react.html#${url}`);
  const call = page.locator('mcp-call');
  await call.getByText('quote').waitFor();
  assert.equal(await button(call, 'Bad').count(), 0);
  await pickTool(page, 'echo');
  await button(call, 'Bad').click();
  await page.locator('output').getByText('bad', { exact: true }).waitFor();
  assert.equal(await button(call, 'Bad').getAttribute('aria-pressed'), 'true');
  await button(page, 'Execute').click();
  await page.locator('[part=session] [data-unit=call]').waitFor();
  assert.equal(await page.locator('[part=session]').count(), 1);
});

test("the 1.x SDK's transports fit the types of observe and connect", async () => {
  assert.equal(await npx('tsc', '-p', 'tsconfig.sdk.json'), '');
});

test('rendering on a server does not throw', async () => {
  await npx('vite', 'build', '--ssr', 'render.js', '--outDir', 'server');
  assert.match(await run(project, process.execPath, 'server/render.js'), /^<mcp-provider server="\/mcp"/);
});

test('installing the last commit from a git URL gives a working bin and entries', async () => {
  assert.deepEqual(await useInstalled(await projectWith([`git+${pathToFileURL(inRepo(''))}`])), WORKING);
});
