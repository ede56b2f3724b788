import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { eventually, inRepo, startServing } from '../support/cli.mjs';
import { examplesIn } from '../support/manual.mjs';
import { pack, projectWith, run } from '../support/package.mjs';
import { button, newProfile, rows, visit } from '../support/page.mjs';
import { serveSite } from '../support/site.mjs';

const { take } = examplesIn('tsx', 'vue', 'json');
const [list] = take('docs/guides/dashboard.md#1-give-the-tags-your-backend', 'json');

const FILES = {
  'app/layout.tsx': `export default function Layout({ children }: { children: React.ReactNode }) {
      return <html lang="en"><body>{children}</body></html>;
    }`,
  'app/calls.tsx': take('docs/guides/dashboard.md#nextjs', 'tsx')[0],
  'app/page.tsx': `import Calls from './calls'; export default function Page() { return <Calls user="ann" />; }`,
  'app/props/page.tsx': readFileSync(inRepo('test/package/apps/next-props.tsx')),
  'app/server/page.tsx': `import { McpAnnotationBadges } from 'mcp-inspector-elements/react';
    export default function Page() { return <McpAnnotationBadges annotations={{ destructiveHint: true }} />; }`,
  'app/api/[name]/route.ts': `import { serveRecords } from 'mcp-inspector-elements/records';
    const list = ${list};
    const [call] = list.calls;
    export const GET = serveRecords({ listCalls: async () => list, getCall: async () => call });
    export async function POST(request: Request) {
      const name = request.url.split('/').at(-1);
      if (name === 'review') call.review = (await request.json()).review;
      return Response.json(name === 'calls' ? list : name === 'call' ? call : []);
    }`,
  'vue/App.vue': take('docs/embedding.md#react-and-vue', 'vue')[0],
  'vue/server.js': `import { createSSRApp } from 'vue'; import { renderToString } from 'vue/server-renderer';
    import App from './App.vue'; console.log(await renderToString(createSSRApp(App)));`,
  'vue/index.html': `<div id="app"><!--app--></div><script type="module">
    import { createSSRApp } from 'vue'; import { getInspector } from 'mcp-inspector-elements'; import App from './App.vue';
    createSSRApp(App, { onOpen: (id) => (document.title = id) }).mount('#app');
    const call = (status) => ({ id: status, status, toolName: 'sum', startedAt: '2026-01-05T10:00:00Z' });
    getInspector().importCalls([call('failed'), call('completed')]);</script>`,
  'vue/vite.config.js': `import vue from '@vitejs/plugin-vue';
    export default { plugins: [vue({ template: { compilerOptions: { isCustomElement: (tag) => tag.startsWith('mcp-') } } })] };`,
};
const REACT = ['next@16', 'react@19', 'react-dom@19', '@types/react@19', '@types/node@20', 'typescript@6.0'];

let project;
before(async () => {
  process.env.NEXT_TELEMETRY_DISABLED = '1';
  project = await projectWith([(await pack()).tarball, ...REACT, 'vue@3', 'vite@8', '@vitejs/plugin-vue@6'], FILES);
});

const idsIn = (scope, ids) =>
  eventually(async () =>
    assert.deepEqual(await rows(scope).evaluateAll((all) => all.map(({ dataset }) => dataset.id).sort()), ids),
  );

test('a Next.js production build', async (t) => {
  const next = join(project, 'node_modules/next/dist/bin/next');
  await run(project, process.execPath, next, 'build');
  const { url } = await startServing(t, process.execPath, [next, 'start', '-H', '127.0.0.1', '-p', '0'], {
    cwd: project,
  });

  await t.test("runs the guide's page, with its backend, column and drawer, and opens no database", async (t) => {
    const page = await visit(await newProfile(t), url);
    await page.getByRole('link', { name: 'u-17' }).waitFor();
    await rows(page).locator('.toggle').click();
    await button(page.locator('aside'), 'Bad').click();
    await eventually(async () =>
      assert.match(await (await page.request.get(`${url}/api/records`)).text(), /"id": "c1"/),
    );
    assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  });

  await t.test('gives components and raw tags their props and listeners on the first load', async (t) => {
    const page = await visit(await newProfile(t), `${url}/props`);
    for (const section of [page.locator('#components'), page.locator('#raw')]) {
      await section.getByRole('img', { name: /destructive/i }).waitFor();
      await section.locator('mcp-call').getByText('pay').waitFor();
      await idsIn(section, ['a']);
    }
    await button(page, 'Refund a in EUR: 0').click();
    await button(page.locator('#components'), 'Clear filters').click();
    await page.getByText('component', { exact: true }).waitFor();
    // The page has rendered again, with a new object for the same filter and new functions for the columns.
    await idsIn(page.locator('#components'), ['a', 'b']);
    await button(page, 'Refund b in EUR: 0').click();
    await button(page.locator('#raw'), 'Clear filters').click();
    await page.getByText('component,raw').waitFor();
    await button(page, 'Refund b in EUR: 1').waitFor();
  });

  await t.test('takes a component in a server component', async (t) => {
    const page = await visit(await newProfile(t), `${url}/server`);
    await page.getByRole('img', { name: /destructive/i }).waitFor();
  });
});

test("Vue hydrates the manual's component with its filter and its listener", async (t) => {
  const folder = join(project, 'vue');
  const vite = (...args) =>
    run(folder, process.execPath, join(project, 'node_modules/vite/bin/vite.js'), 'build', ...args);
  await vite();
  await vite('--ssr', 'server.js', '--outDir', 'server');
  const html = (await run(folder, process.execPath, 'server/server.js')).trim();
  assert.match(html, /^<mcp-history/);
  const pages = { '/index.html': readFileSync(join(folder, 'dist/index.html'), 'utf8').replace('<!--app-->', html) };
  const page = await visit(await newProfile(t), (await serveSite(t, pages, { folder: join(folder, 'dist') })).origin);
  await idsIn(page, ['failed']);
  await rows(page).locator('.toggle').click();
  await eventually(async () => assert.equal(await page.title(), 'failed'));
});
