import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, startOpen } from '../support/cli.mjs';
import { button, newProfile, pickTool, showView, violations, visit } from '../support/page.mjs';
import { watchedProject } from '../support/watched-project.mjs';

const entry = (script) => ({ command: process.execPath, args: [script] });
const config = (servers) => JSON.stringify({ servers: { oracle: entry('server.mjs'), ...servers } });

test('the notices of several servers are one line, and each goes with its cause', async (t) => {
  const files = {
    '.vscode/mcp.json': config({ north: entry('missing.mjs'), south: entry('missing.mjs') }),
    '.mcp-inspector/tests/a.json': '{"server": "oracle", "steps": [{"tool": "answer"}]}',
  };
  const { root } = watchedProject({ files });
  const page = await visit(await newProfile(t), (await startOpen(t, root)).url);
  for (const name of ['oracle', 'north', 'south']) await button(page, `Start ${name}`).first().click();

  const answer = page.getByRole('option', { name: /^answer/ });
  for (const name of ['1 flagged', '1 test']) await answer.getByRole('img', { name }).waitFor();
  const notices = page.locator('mcpi-notices');
  const line = notices.getByRole('button', { name: /^2 notices.*north.*south/ });
  await line.waitFor();
  assert.ok((await notices.boundingBox()).height < 40);
  assert.deepEqual(await violations(page), []);
  await line.click();
  await eventually(async () => assert.equal(await button(notices, 'Try again').count(), 2));

  const mended = { north: entry('server.mjs'), south: entry('server.mjs') };
  writeFileSync(join(root, '.vscode/mcp.json'), config(mended));
  await button(notices, 'Try again').first().click();
  await line.waitFor({ state: 'detached' });
  await button(notices, 'Try again').click();
  await eventually(async () => assert.equal((await notices.boundingBox()).height, 0));
  await eventually(async () => assert.equal(await answer.count(), 3));

  await showView(page, 'Servers');
  await eventually(async () =>
    assert.equal(
      await page
        .locator('mcp-servers')
        .getByText(/server\.mjs/)
        .count(),
      3,
    ),
  );
});

test("a server's failure to start does not stay beside Execute once it is mended", async (t) => {
  const project = watchedProject();
  const page = await visit(await newProfile(t), (await startOpen(t, project.root)).url);
  await button(page, 'Start oracle').first().click();
  await pickTool(page, 'answer');
  project.save('', 'throw new Error("Broken on purpose");');
  await button(page, 'Restart oracle').first().click();
  await page.locator('mcpi-notices').getByRole('alert').waitFor();
  await button(page, 'Execute').click();
  const problem = page.locator('mcpi-tool-runner').getByRole('alert');
  await problem.waitFor();

  project.save('right');
  await button(page.locator('mcpi-notices'), 'Try again').click();
  await problem.waitFor({ state: 'detached' });
});
