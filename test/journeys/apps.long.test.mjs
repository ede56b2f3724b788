// The official example apps, in each kind of page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, startOpen, tempFolder } from '../support/cli.mjs';
import { EXAMPLE_CONFIGS, EXAMPLES, flagAndRerunAppCall, startExamples, useExample } from '../support/example-apps.mjs';
import { newProfile, recordsIn, visit } from '../support/page.mjs';
import { serveCreated } from '../support/servers/apps.mjs';
import { pageLoading, pageWith, serveSite } from '../support/site.mjs';
import { viteBuild } from '../support/vite-build.mjs';

test('three apps work in open, and a call from inside one is flagged and rerun', async (t) => {
  const root = tempFolder({ '.vscode/mcp.json': JSON.stringify({ servers: EXAMPLE_CONFIGS }) });
  const page = await visit(await newProfile(t), (await startOpen(t, root)).url);
  await startExamples(page);
  for (const tool of Object.keys(EXAMPLES)) await useExample(page, tool);
  await flagAndRerunAppCall(page);
  await eventually(() => {
    const [{ toolName, input, rating, lastRunAt }] = recordsIn(root);
    assert.deepEqual([toolName, JSON.parse(input).periodType, rating], ['get-cohort-data', 'weekly', 'bad']);
    assert.ok(lastRunAt);
  });
});

test('they work from tags/ in a page with a strict policy, which blocks nothing', async (t) => {
  const servers = await Promise.all(
    ['basic-vanillajs', 'budget-allocator', 'cohort-heatmap'].map(async (name) =>
      serveCreated(t, (await import(`@modelcontextprotocol/server-${name}`)).createServer),
    ),
  );
  const policy =
    `default-src 'none'; script-src 'self'; img-src data:; frame-src 'self'; ` +
    `connect-src ${servers.map(({ origin }) => origin).join(' ')}; require-trusted-types-for 'script'`;
  const pages = {
    '/index.html': pageLoading(['/page.js'], '<mcp-inspector></mcp-inspector>'),
    '/page.js': `import { getInspector } from '/tags/mcp-inspector.js';
      window.blocked = [];
      addEventListener('securitypolicyviolation', (event) => blocked.push(event.violatedDirective + event.sourceFile));
      for (const url of ${JSON.stringify(servers.map(({ url }) => url))}) getInspector().connect({ url });`,
  };
  const guard = ({ url }, response) => void (url === '/' && response.setHeader('content-security-policy', policy));
  const page = await visit(await newProfile(t), (await serveSite(t, pages, { guard })).origin);
  await page.getByRole('option').nth(2).waitFor();
  for (const tool of Object.keys(EXAMPLES)) await useExample(page, tool);
  assert.deepEqual(await page.evaluate(() => window.blocked), []);
});

test('a bundler brings the sandbox page along with the root entry', async (t) => {
  const { url } = await serveCreated(t, (await import('@modelcontextprotocol/server-basic-vanillajs')).createServer);
  const pages = { '/index.html': pageWith(`<mcp-inspector server="${url}"></mcp-inspector>`) };
  const site = await serveSite(t, pages, { folder: await viteBuild() });
  await useExample(await visit(await newProfile(t), site.origin), 'get-time');
});
