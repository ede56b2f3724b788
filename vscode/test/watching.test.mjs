// Watching in the packaged extension. See extension.test.mjs for the variables.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../test/support/cli.mjs';
import { button, notice, rows } from '../../test/support/page.mjs';
import { reportedAnswer, watchedProject } from '../../test/support/watched-project.mjs';
import { startEditor } from './code-server.mjs';

const { CODE_SERVER, VSIX, SCREENSHOTS } = process.env;

test('watching in VS Code', async (t) => {
  const { root, save, takeJournal } = watchedProject();
  const editor = await startEditor(t, CODE_SERVER, VSIX);
  const { page } = editor;
  const shoot = (name) => SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `vscode-${name}.png`) });
  const step = (name, run) => t.test(name, () => run().finally(() => shoot(name.replace(/\W+/g, '-'))));
  const latestAnswer = (text) => eventually(async () => assert.equal(await reportedAnswer(root), text), 60_000);
  let panel;
  let list;
  async function openFlagged() {
    await editor.command('MCP Inspector: Open');
    panel = await editor.panel(root);
    await panel.getByRole('tab', { name: 'Flagged' }).click();
    list = panel.locator('mcp-flagged');
    await rows(list).first().waitFor();
    await button(panel, 'Start oracle').first().waitFor();
  }
  await editor.open({ folder: root });
  await editor.trust();

  await step('a save in the editor reruns the flag behind it', async () => {
    await openFlagged();
    await list.getByText('Watching for saves').waitFor();
    await page.locator('.explorer-folders-view .monaco-list-row').filter({ hasText: 'answer.mjs' }).click();
    await page.locator('.editor-instance .view-line').getByText('wrong').click();
    for (const key of ['End', 'ArrowLeft', 'ArrowLeft', ...Array(5).fill('Backspace')]) await page.keyboard.press(key);
    await page.keyboard.type('right');
    await editor.command('File: Save');
    await latestAnswer('right');
    await page.locator('.tabs-container .tab').filter({ hasText: 'MCP Inspector' }).click();
    await notice(panel, 'answer.mjs was saved. 1 changed').waitFor();
    await rows(list).getByText('changed', { exact: true }).first().waitFor();
    // Two more runs confirm the change.
    assert.deepEqual(takeJournal().sort(), [...Array(3).fill('answer right'), ...Array(3).fill('start')]);
  });

  await step('with the setting off, only dev.watch is watched', async () => {
    await editor.command('View: Close All Editors');
    writeFileSync(join(root, '.vscode/settings.json'), JSON.stringify({ 'mcpInspector.watch': false }));
    // The editor reads its settings in its own time.
    await eventually(async () => {
      await editor.command('View: Close All Editors');
      await openFlagged();
      assert.equal(await list.getByText('Watching for saves').count(), 0);
    }, 60_000);

    const file = join(root, '.vscode/mcp.json');
    const { oracle } = JSON.parse(readFileSync(file, 'utf8')).servers;
    writeFileSync(file, JSON.stringify({ servers: { oracle: { ...oracle, dev: { watch: 'answer.*' } } } }));
    await list.getByText('Watching for saves').waitFor();
    await button(panel, 'Start oracle').first().click();
    await panel.getByRole('img', { name: 'connected', exact: true }).waitFor();
    save('mended');
    await notice(panel, 'answer.mjs was saved. 1 changed').waitFor();
    await latestAnswer('mended');
    // The editor starts a server with `dev` for its own use too.
    assert.deepEqual(
      takeJournal().filter((line) => line !== 'start'),
      Array(3).fill('answer mended'),
    );
  });
  await editor.command('View: Close All Editors');
});
