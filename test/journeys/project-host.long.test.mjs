// What `open` owes its page on an ordinary bad day.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, inRepo, startOpen, tempFolder } from '../support/cli.mjs';
import { newProfile, recordsIn, showView, visit } from '../support/page.mjs';

const RECORDS = '.vscode/inspector-records.json';
const POSIX_ONLY = { skip: process.platform === 'win32' };

const use = (page, method, ...args) =>
  page.evaluate(([name, values]) => document.querySelector('mcp-inspector').inspector[name](...values), [method, args]);

async function ready(page) {
  await page.getByRole('option').first().waitFor();
  await page.getByText('Synced').waitFor();
  return page;
}

async function flagOne(page, comment) {
  const { id } = await use(page, 'callTool', { tool: 'search_products', input: { query: 'mug' } });
  await use(page, 'rate', id, 'bad', comment);
}

const holds = (root, ...comments) =>
  eventually(() =>
    assert.deepEqual(
      recordsIn(root)
        .map(({ comment }) => comment)
        .sort(),
      comments,
    ),
  );

test('an idle page asks next to nothing, and still hears of changes', async (t) => {
  const root = tempFolder();
  const { url } = await startOpen(t, root);
  const page = await (await newProfile(t)).newPage();
  let requests = 0;
  page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => /"request"/.test(payload) && requests++));
  await page.clock.install();
  await page.goto(url);
  await showView(await ready(page), 'Tests');
  await page.getByText('No tests yet').waitFor();

  assert.ok(requests > 0);
  requests = 0;
  for (let step = 0; step < 20; step++) {
    await page.clock.runFor(2000);
    await page.waitForTimeout(25);
  }
  assert.ok(requests <= 6, `${requests} requests in 40 s`);

  mkdirSync(join(root, '.mcp-inspector/tests'), { recursive: true });
  writeFileSync(join(root, '.mcp-inspector/tests/by-hand.json'), '{"steps":[{"tool":"search_products"}]}');
  await page.getByText('by-hand').first().waitFor({ timeout: 15_000 });
  mkdirSync(join(root, '.vscode'), { recursive: true });
  writeFileSync(join(root, RECORDS), '{');
  await page.getByText('Sync failed').first().waitFor({ timeout: 10_000 });
});

test('projects never mix: a renamed folder, another at its path, another on its port', POSIX_ONLY, async (t) => {
  const root = join(tempFolder({ 'shop/README': '' }), 'shop');
  const first = await startOpen(t, root);
  const port = ['--port', new URL(first.url).port];
  const page = await ready(await visit(await newProfile(t), first.url));
  await flagOne(page, 'a');
  await holds(root, 'a');

  renameSync(root, `${root}-2`);
  await flagOne(page, 'b');
  await page.getByText(/Sync failed.*"shop" was moved, renamed or deleted/).waitFor();
  await page.reload();
  await page.getByText(/Sync failed.*"shop" was moved, renamed or deleted/).waitFor();
  assert.ok(!existsSync(root));
  renameSync(`${root}-2`, root);
  await holds(root, 'a', 'b');
  await first.stop();

  /** The link goes into the old tab, where it changes only the fragment. */
  async function takeOver(folder, comment) {
    const { url, stop } = await startOpen(t, folder, port);
    await Promise.all([page.waitForEvent('load'), page.evaluate((link) => void (location.href = link), url)]);
    await flagOne(await ready(page), comment);
    await holds(folder, comment);
    await stop();
  }
  rmSync(root, { recursive: true });
  mkdirSync(root);
  await takeOver(root, 'at its path');
  await takeOver(tempFolder(), 'on its port');
});

test('a flooding server still gets its replies through, in bounded memory', async (t) => {
  const server = ['--', process.execPath, inRepo('test/support/servers/flooding.mjs')];
  const { url, child } = await startOpen(t, tempFolder(), server);
  const page = await ready(await visit(await newProfile(t), url));
  for (const kind of ['logs', 'progress', 'list_changed', 'stderr']) {
    const { status } = await use(page, 'callTool', {
      tool: 'flood',
      input: { kind, ms: Number(process.env.FLOOD_MS ?? 800) },
    });
    assert.equal(status, 'completed', kind);
  }
  await showView(page, 'Log');
  await page.getByRole('searchbox').last().fill('dropped');
  await page
    .getByText(/notifications dropped: [\d,]+/)
    .first()
    .waitFor();
  if (process.platform !== 'linux') return;
  const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'));
  t.diagnostic(`Peak memory: ${peak} kB`);
  assert.ok(peak < 200_000, `${peak} kB`);
});
