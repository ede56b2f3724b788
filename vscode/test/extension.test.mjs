// The packaged extension in real VS Code. run.mjs sets CODE_SERVER and VSIX; SCREENSHOTS names a folder for pictures.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, tempFolder } from '../../test/support/cli.mjs';
import { button, execute, flag, pickTool, recordsIn, rows, section } from '../../test/support/page.mjs';
import { abacus, running, started } from '../../test/support/webview-project.mjs';
import { startEditor } from './code-server.mjs';

const { CODE_SERVER, VSIX, SCREENSHOTS } = process.env;
const root = tempFolder({
  'north/.vscode/mcp.json': JSON.stringify({ servers: { abacus: abacus() } }),
  'south/.vscode/mcp.json': JSON.stringify({
    inputs: [{ type: 'promptString', id: 'word', description: 'A word for the server' }],
    servers: { slate: abacus('${input:word}') },
  }),
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'north' }, { path: 'south' }] }),
});
const [north, south] = [join(root, 'north'), join(root, 'south')];
const commentsIn = (folder) => recordsIn(folder).map(({ comment }) => comment);
const startButton = (panel, server) => button(panel.getByRole('tabpanel'), `Start ${server}`);

test('the extension in VS Code', async (t) => {
  const editor = await startEditor(t, CODE_SERVER, VSIX);
  const { page } = editor;
  // After a failed step the editor is killed, and cannot stop its servers.
  t.after(() => [north, south].flatMap(running).forEach((pid) => process.kill(pid)));
  const tab = (name) => page.locator('.tabs-container .tab').filter({ hasText: name });
  const shoot = (name) => SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `vscode-${name}.png`) });
  let panel;
  let hasFailed = false;
  /** Each step starts where the last one ended, so a failure skips the rest. */
  const step = (name, run) =>
    t.test(name, { skip: hasFailed }, () =>
      run().catch(async (error) => {
        hasFailed = true;
        await shoot('failure');
        throw error;
      }),
    );

  await step('the tool answers before the panel was ever opened, and checks its input', async () => {
    await editor.open({ folder: north });
    assert.match((await editor.invokeTool()).report.note, /MCP Inspector: Open/);
    assert.match((await editor.invokeTool({ limit: 'many' })).error, /limit must be a whole number/);
  });

  await step('an untrusted workspace starts no server, and offers it once it is trusted', async () => {
    await editor.command('MCP Inspector: Open');
    panel = await editor.panel(north);
    await panel.getByText('No server starts in Restricted Mode').waitFor();
    assert.equal(await startButton(panel, 'abacus').count(), 0);
    await shoot('untrusted');
    await editor.trust();
    await editor.command('MCP Inspector: Open');
    await startButton(panel, 'abacus').waitFor();
    assert.equal(await panel.getByText('Restricted Mode').count(), 0);
    assert.deepEqual(started(north), []);
  });

  await step('a flagged call to a stdio server of .vscode/mcp.json comes back from inspector_records', async () => {
    await startButton(panel, 'abacus').click();
    await pickTool(panel, 'sum');
    await flag(panel, await execute(panel, { a: 40, b: 2 }), 'Should be 42');
    await eventually(() => assert.deepEqual(commentsIn(north), ['Should be 42']));
    const { totalRecords, records } = (await editor.invokeTool()).report;
    const [{ server, toolName, input, output, rating, comment }] = records;
    assert.deepEqual(
      [totalRecords, server, toolName, JSON.parse(input), output, rating, comment],
      [1, 'abacus', 'sum', { a: 40, b: 2 }, '41', 'bad', 'Should be 42'],
    );
  });

  await step("the panel follows the editor's theme", async () => {
    const look = (element) => [getComputedStyle(element).colorScheme, getComputedStyle(element).backgroundColor];
    for (const scheme of ['dark', 'light']) {
      if (scheme === 'light') await editor.command('Preferences: Toggle between Light/Dark Themes');
      await eventually(async () => {
        const [, background] = await page.locator('.part.editor > .content').first().evaluate(look);
        assert.deepEqual(await panel.locator('mcp-inspector').evaluate(look), [scheme, background]);
      }, 60_000);
      await shoot(scheme);
    }
  });

  await step('hiding the panel loses no draft and no running call', async () => {
    await pickTool(panel, 'wait');
    await button(panel, 'Execute').click();
    await eventually(() => assert.ok(existsSync(join(north, 'waiting'))));
    await panel.getByRole('textbox', { name: 'Arguments' }).fill('{"half": "typ');
    await editor.command('File: New Untitled Text File');
    await page.locator('iframe.webview').waitFor({ state: 'hidden' });
    writeFileSync(join(north, 'release'), '');
    await eventually(() => assert.ok(!existsSync(join(north, 'waiting'))));
    await tab('MCP Inspector').click();
    await panel.getByText('Released').first().waitFor();
    assert.equal(await panel.getByRole('textbox', { name: 'Arguments' }).textContent(), '{"half": "typ');
    assert.equal(started(north).length, 1);
  });

  await step("the page's policy is in force, and has blocked nothing of ours", async () => {
    const blocked = await panel.evaluate(
      () =>
        new Promise((resolve) => {
          document.head.append(Object.assign(document.createElement('style'), { textContent: 'canary {}' }));
          const report = (reports) => resolve(reports.map(({ body }) => body.effectiveDirective));
          new ReportingObserver(report, { types: ['csp-violation'], buffered: true }).observe();
        }),
    );
    assert.deepEqual(blocked, ['style-src-elem']);
  });

  await step('reloading the window stops the server and brings the panel back', async () => {
    await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
    panel = await editor.panel(north);
    await eventually(() => assert.deepEqual(running(north), []), 60_000);
    await startButton(panel, 'abacus').click();
    await button(panel, 'Restart abacus').waitFor();
    await eventually(() => assert.equal(running(north).length, 1));
    await pickTool(panel, 'wait');
    await panel.getByRole('textbox', { name: 'Arguments' }).getByText('"typ').waitFor();
  });

  await step('closing the panel stops the server, and the tool still answers', async () => {
    await editor.command('View: Close All Editors');
    await eventually(() => assert.deepEqual(running(north), []));
    assert.equal((await editor.invokeTool()).report.totalRecords, 1);
  });

  await step("chat is offered the agent's tools with no config, and they rerun what the policy allows", async () => {
    await editor.command('MCP: List Servers');
    await editor.choose('MCP Inspector');
    await editor.choose('Start Server');
    // The server's output opens and takes the focus, which would close the command palette.
    await page
      .locator('.part.panel .view-line')
      .filter({ hasText: /Discovered\s\d+\stools/ })
      .first()
      .waitFor();
    await eventually(async () => {
      const { report, error } = await editor.invokeTool({}, 'list_tools');
      assert.ok(
        report?.tools.some(({ name }) => name === 'sum'),
        error,
      );
    }, 60_000);
    const [{ id }] = recordsIn(north);
    assert.match((await editor.invokeTool({ id }, 'rerun_record')).error, /Refused[^]*"sum" on "abacus" may be/);
    mkdirSync(join(north, '.mcp-inspector'), { recursive: true });
    const policy = { version: 1, allow: [{ server: 'abacus', tool: 'sum' }] };
    writeFileSync(join(north, '.mcp-inspector/policy.json'), JSON.stringify(policy));
    const { report, error } = await editor.invokeTool({ id }, 'rerun_record');
    assert.deepEqual([report?.status, report?.change], ['completed', 'same'], error);
    // The agent keeps its process for the next call, and ends it with its own.
    assert.equal(running(north).length, 1);
    await editor.command('MCP: List Servers');
    await editor.choose('MCP Inspector');
    await editor.choose('Stop Server');
    await eventually(() => assert.deepEqual(running(north), []));
  });

  await step('two folders each have their servers, history and records file', async () => {
    await editor.open({ workspace: join(root, 'both.code-workspace') });
    await editor.trust();
    await editor.command('MCP Inspector: Open');
    await editor.choose('south');
    await page.getByText('A word for the server').first().waitFor();
    await page.locator('.quick-input-box input').fill('chalk');
    await page.locator('.quick-input-box input').press('Enter');
    panel = await editor.panel(south);
    await startButton(panel, 'slate').click();
    await pickTool(panel, 'argument');
    await flag(panel, await execute(panel, {}), 'In the south');
    await eventually(() => assert.deepEqual(commentsIn(south), ['In the south']));

    await editor.command('MCP Inspector: Open');
    await editor.choose('north');
    panel = await editor.panel(north);
    await startButton(panel, 'abacus').click();
    await pickTool(panel, 'sum');
    await rows(section(panel, 'Flagged')).first().waitFor();
    assert.deepEqual(commentsIn(north), ['Should be 42']);
    const { records } = (await editor.invokeTool()).report;
    assert.deepEqual(
      records.map(({ folder, output }) => [folder, output]),
      [
        [north, '41'],
        [south, 'chalk'],
      ],
    );
  });

  await step('an edit of the config reaches its own panel only', async () => {
    writeFileSync(join(north, '.vscode/mcp.json'), JSON.stringify({ servers: { renamed: abacus() } }));
    await startButton(panel, 'renamed').waitFor();
    assert.deepEqual([running(north).length, running(south).length], [0, 1]);
    await editor.command('View: Close All Editors');
    await eventually(() => assert.deepEqual(running(south), []));
  });
});
