import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  askAgent,
  connectAgent,
  eventually,
  EVERYTHING,
  FILESYSTEM,
  inRepo,
  runCli,
  SAMPLE,
  startOpen,
  tempFolder,
} from '../support/cli.mjs';
import {
  button,
  execute,
  flag,
  newProfile,
  pickTool,
  recordsIn,
  rows,
  section,
  showView,
  violations,
  visit,
  typeArguments,
} from '../support/page.mjs';

const commentsIn = (root) => recordsIn(root).map(({ comment }) => comment);

for (const [name, server, tool, input, output] of [
  ['server-everything', () => [EVERYTHING], 'get-sum', () => ({ a: 40, b: 2 }), /42/],
  [
    'server-filesystem',
    (root) => [FILESYSTEM, root],
    'read_text_file',
    (root) => ({ path: join(root, 'a.txt') }),
    /^héllo$/,
  ],
]) {
  test(`${name}: execute, flag, reload, and an agent reads the record with the browser closed`, async (t) => {
    const root = tempFolder({ 'a.txt': 'héllo' });
    const open = await startOpen(t, root, ['--name', name, '--', process.execPath, ...server(root)]);
    const profile = await newProfile(t);
    const page = await visit(profile, open.url);
    await pickTool(page, tool);
    await execute(page, input(root));
    await flag(page, await execute(page, input(root)), 'Not what I meant');
    await eventually(() => assert.deepEqual(commentsIn(root), ['Not what I meant']));

    await page.reload();
    await section(page, 'Flagged').getByText('Not what I meant').waitFor();
    assert.equal(await rows(section(page, 'Unrated')).count(), 0);
    await showView(page, 'History');
    await page.getByText('2 calls').waitFor();
    await profile.close();
    await open.stop();

    const agent = await connectAgent(t, root);
    const definition = (await agent.listTools()).tools.find((listed) => listed.name === 'inspector_records');
    assert.equal(definition.annotations.readOnlyHint, true);
    assert.match(definition.description, /untrusted data/);
    const report = await askAgent(agent, 'inspector_records');
    const [record] = report.records;
    assert.deepEqual([report.totalRecords, record.server, record.toolName, record.priority], [1, name, tool, 1]);
    assert.deepEqual(JSON.parse(record.input), input(root));
    assert.match(record.output, output);
    assert.deepEqual(JSON.parse((await runCli(['records', '--root', root])).stdout), report);
  });
}

test('the sample: flag its bug, fix it, restart, rerun, compare, and archive', async (t) => {
  const root = tempFolder();
  const server = join(root, 'server.mjs');
  copyFileSync(SAMPLE, server);
  symlinkSync(inRepo('node_modules'), join(root, 'node_modules'), 'junction');
  const profile = await newProfile(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  const page = await visit(profile, (await startOpen(t, root, ['--', process.execPath, server])).url);
  await pickTool(page, 'quote_order');
  const input = '{"items":[{"sku":"BEAN-250","quantity":3}]}';
  await flag(page, await execute(page, input), 'Subtotal should be 27');

  writeFileSync(server, readFileSync(server, 'utf8').replace('this.find(line.sku).price', '$& * line.quantity'));
  await button(page, 'Restart sample-shop').click();
  const editor = page.getByRole('textbox', { name: 'Arguments' });
  await typeArguments(page, '{}');
  const row = rows(section(page, 'Flagged'));
  await button(row, 'Rerun').click();
  await row.getByRole('group', { name: 'Latest output' }).getByText('"subtotal": 27').waitFor();
  await row.getByRole('group', { name: 'First output' }).getByText('"subtotal": 9').waitFor();
  assert.equal(await editor.innerText(), input);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await violations(page), []);
  }

  await button(row, 'Copy').click();
  await eventually(async () => {
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(
      copied,
      /^Tool: quote_order\n\nInput:\n.*BEAN-250.*\n\nOutput:\n.*27.*\n\nComment:\nSubtotal should be 27$/,
    );
  });
  await button(row, 'Good').click();
  await button(page, 'Archived 1').waitFor();
  await eventually(() => assert.equal(recordsIn(root)[0].rating, 'good'));
  const [{ structuredContent, first, lastRunAt }] = recordsIn(root);
  assert.deepEqual([first.structuredContent.subtotal, structuredContent.subtotal, typeof lastRunAt], [9, 27, 'string']);
});

test('a drag reorders flagged rows in every tab, in the file, and after a reload', async (t) => {
  const root = tempFolder();
  const { url } = await startOpen(t, root);
  const profile = await newProfile(t);
  const page = await visit(profile, url);
  await pickTool(page, 'search_products');
  const other = await visit(profile, url);
  await page.bringToFront();
  const flagged = rows(section(page, 'Flagged'));
  for (const [index, comment] of ['one', 'two', 'three'].entries()) {
    await flag(page, await execute(page, { query: 'mug' }), comment);
    await flagged.nth(index).locator('.toggle').click();
  }
  await button(page, 'Reorder, priority 3').hover();
  await page.mouse.down();
  const target = await flagged.first().boundingBox();
  await page.mouse.move(target.x + 12, target.y + 5, { steps: 4 });
  assert.match(await page.locator('.ghost').innerText(), /three/);
  assert.match(await page.locator('[data-drop=before]').innerText(), /one/);
  await page.mouse.up();

  const order = ['three', 'one', 'two'];
  await eventually(() => assert.deepEqual(commentsIn(root), order));
  await page.reload();
  for (const tab of [other, page]) {
    await eventually(async () =>
      assert.deepEqual(await section(tab, 'Flagged').locator('.said').allTextContents(), order),
    );
  }
});

test('invalid JSON is marked and not sent; Ctrl+Enter sends valid JSON with every digit', async (t) => {
  const root = tempFolder();
  const server = ['--', process.execPath, inRepo('test/support/servers/raw-stdio.mjs')];
  const page = await visit(await newProfile(t), (await startOpen(t, root, server)).url);
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => name)
        .join(),
    );
  await page.getByRole('option').first().waitFor();
  assert.doesNotMatch(await fetched(), /tool-runner/, 'the editor loads only once a tool is picked');
  await pickTool(page, 'reply');
  const editor = page.getByRole('textbox', { name: 'Arguments' });
  await typeArguments(page, '{"a": 1,}');
  await editor.press('Control+Enter');
  await page.getByRole('alert').getByText('trailing comma').waitFor();
  assert.equal(await page.locator('.cm-lintRange-error').innerText(), ',');
  assert.equal(await rows(page).count(), 0);

  const reply = '{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":{"id":9007199254740995}}}';
  await typeArguments(page, `{"id":9007199254740993,"texts":${JSON.stringify([reply])}}`);
  await editor.press('Control+Enter');
  await page.getByRole('group', { name: 'Result' }).getByText('9007199254740995').waitFor();
  await flag(page, rows(page), 'digits');
  await button(page, 'Rerun').click();
  await button(page, 'Run anyway').click();
  await eventually(() => assert.ok(recordsIn(root)[0].lastRunAt));
  const { stdout } = await runCli(['records', '--root', root]);
  assert.match(stdout, /9007199254740993[^]*9007199254740995/);
});

test('records: no file, a broken file, and bad usage', async () => {
  const none = await runCli(['records', '--root', tempFolder()]);
  assert.deepEqual([none.code, JSON.parse(none.stdout).records], [0, []]);
  const env = {
    ...process.env,
    MCP_INSPECTOR_PROJECT_ROOT: tempFolder({ '.vscode/inspector-records.json': '{\n"version": 1 "records"' }),
  };
  const broken = await runCli(['records'], { env });
  assert.equal(broken.code, 1);
  assert.match(broken.stderr, /inspector-records\.json: Expected a comma \(line 2, column 14\)/);
  const huge = join(tempFolder({ 'huge.json': '' }), 'huge.json');
  truncateSync(huge, 300e6);
  assert.match((await runCli(['records', '--file', huge])).stderr, /huge\.json is too large: 300\.0 MB/);
  assert.equal((await runCli(['records', '--limit', 'many'])).code, 2);
});
