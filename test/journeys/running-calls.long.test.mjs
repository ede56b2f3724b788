// No call is cut short unless the user asks for that.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { eventually, startOpen } from '../support/cli.mjs';
import { button, newProfile, pickTool, showView, visit, notice } from '../support/page.mjs';
import { POSIX_ONLY } from '../support/processes.mjs';
import { savedAfter, savingProject } from '../support/saving-project.mjs';

const FLAG = { id: 'a', server: 'saving', input: '{}', output: [], rating: 'bad', createdAt: '2026-01-01T00:00:00Z' };

async function calling(t, tool, { files, timeout } = {}) {
  const project = savingProject({ env: { HAS_TASK: '1' } }, { 'code.mjs': '', ...files });
  const open = await startOpen(t, project.root, ['--watch', '--config', join(project.root, '.vscode/mcp.json')]);
  const page = await visit(await newProfile(t), open.url);
  await pickTool(page, tool);
  if (timeout) await page.getByLabel('Timeout in seconds').fill(timeout);
  await button(page, 'Execute').click();
  if (tool !== 'ask') await project.notes(tool);
  const write = (name) => writeFileSync(join(project.root, name), '// written');
  return { ...project, ...open, page, write, data: () => readFileSync(join(project.root, 'data.txt'), 'utf8') };
}

describe('a running call', { ...POSIX_ONLY, concurrency: 2 }, () => {
  for (const tool of ['write', 'job']) {
    test(`(${tool}) finishes after a reload, before the next process starts`, async (t) => {
      const { page, write, data, notes, journal } = await calling(t, tool);
      await page.reload();
      await page.getByText("Its earlier process is finishing a closed page's call").first().waitFor();
      assert.deepEqual(journal(), ['read 0', tool]);
      write('go.txt');
      await notes('read 1');
      assert.equal(data(), 'whole');
    });
  }

  test('is not left waiting for an answer from a page that has closed', async (t) => {
    const { page, notes, remains } = await calling(t, 'ask');
    await page.getByText('Sure?').first().waitFor();
    await page.close();
    await notes('MCP error -32603: The page was closed.');
    await eventually(() => assert.deepEqual(remains(), savedAfter(1)));
  });

  test('finishes after Ctrl+C, also one that npx passes on again', async (t) => {
    const { child, stderr, page, write, data, remains } = await calling(t, 'write');
    const exited = once(child, 'exit');
    child.kill('SIGINT');
    child.kill('SIGINT');
    await eventually(() => assert.match(stderr(), /Waiting up to 60 s for 1 running call\. Press Ctrl\+C again/));
    await page.getByText('is not running').first().waitFor();
    assert.deepEqual(remains(), { state: '0', isRunning: true, hasRunFolder: true });
    write('go.txt');
    await exited;
    assert.deepEqual([data(), remains()], ['whole', savedAfter(1)]);
  });

  test('is stopped by a second Ctrl+C, and its server still saves', async (t) => {
    const { stop, remains } = await calling(t, 'hang');
    const stopped = stop();
    await eventually(() => assert.deepEqual(remains(), savedAfter(1)));
    assert.equal(await stopped, 0);
  });

  test('makes Restart and Disconnect ask first', async (t) => {
    const { page, notes, journal } = await calling(t, 'hang');
    const asked = page.getByRole('alertdialog', { name: 'saving has not answered hang.' });
    await showView(page, 'Servers');
    await button(page, 'Disconnect saving').click();
    await button(asked, 'Disconnect anyway').waitFor();
    await button(asked, 'Cancel').click();
    await button(page, 'Restart saving').first().click();
    assert.deepEqual(journal(), ['read 0', 'hang']);
    await button(asked, 'Restart anyway').click();
    await notes('read 1');
  });

  const flagged = { '.vscode/inspector-records.json': JSON.stringify({ version: 1, records: { count: [FLAG] } }) };
  for (const files of [flagged, undefined]) {
    test(`that timed out is named when a save restarts a server with ${files ? 'a' : 'no'} flag`, async (t) => {
      const { page, write } = await calling(t, 'hang', { files, timeout: '1' });
      await page.getByText('did not answer within 1 s').first().waitFor();
      await page.getByRole('tab', { name: /^Flagged/ }).click();
      write('code.mjs');
      await notice(page, 'may have cut short hang, which had timed out').waitFor();
    });
  }
});
