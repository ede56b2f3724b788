import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { askAgent, CLI, connectAgent, eventually, FILESYSTEM, startOpen, tempFolder } from '../../support/cli.mjs';
import { button, execute, flag, newProfile, pickTool, rows, showView, violations, visit } from '../../support/page.mjs';

test("an agent's session appears live, one click shows its calls, and a flagged one reaches inspector_records", async (t) => {
  const root = tempFolder({ 'a.txt': 'one' });
  const { url } = await startOpen(t, root);
  const page = await visit(await newProfile(t), url);
  await pickTool(page, 'search_products');
  await execute(page, { query: 'mug' });
  await showView(page, 'Sessions');

  const client = new Client({ name: 'night-shift-agent', version: '1.0.0' });
  const args = [CLI, 'tap', '--root', root, '--name', 'files', '--', process.execPath, FILESYSTEM, root];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  t.after(() => client.close());
  await client.listTools();
  await client.callTool({ name: 'read_text_file', arguments: { path: join(root, 'a.txt') } });
  await client.callTool({ name: 'write_file', arguments: { path: join(root, 'a.txt'), content: 'two' } });

  const session = page.getByRole('row', { name: /night-shift-agent/ });
  await eventually(async () =>
    assert.match(await session.innerText(), /Active\s+night-shift-agent\s+files\s.*\s2\s+≈\d+/),
  );
  assert.deepEqual(await violations(page), []);
  await session.click();
  const shownTools = () => rows(page).locator('.name').allTextContents();
  await eventually(async () => assert.deepEqual(await shownTools(), ['write_file', 'read_text_file']));
  await rows(page).first().getByRole('img', { name: 'Destructive' }).waitFor();
  await flag(page, rows(page).first(), 'It should have appended');
  assert.deepEqual(await violations(page), []);

  const agent = await connectAgent(t, root);
  await eventually(async () => {
    const [{ toolName, server, comment }] = (await askAgent(agent, 'inspector_records')).records;
    assert.deepEqual([toolName, server, comment], ['write_file', 'files', 'It should have appended']);
  });

  await client.close();
  await page.reload();
  await showView(page, 'Sessions');
  await session.getByText('Closed').waitFor();
  await showView(page, 'History');
  await eventually(async () => assert.deepEqual(await shownTools(), ['write_file', 'read_text_file']));

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export calls').click()]);
  assert.equal(JSON.parse(readFileSync(await download.path(), 'utf8')).calls.length, 2);
  const elsewhere = await visit(await newProfile(t), (await startOpen(t, tempFolder())).url);
  await showView(elsewhere, 'History');
  const [chooser] = await Promise.all([
    elsewhere.waitForEvent('filechooser'),
    button(elsewhere, 'Import calls').click(),
  ]);
  await chooser.setFiles(await download.path());
  await elsewhere.getByText('Imported 2 calls').waitFor();
});
