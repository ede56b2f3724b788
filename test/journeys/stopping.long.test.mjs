// However a command ends, its server has time to save, and nothing is left behind.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { askAgent, CLI, connectAgent, eventually, runCli, startOpen } from '../support/cli.mjs';
import { newProfile, visit } from '../support/page.mjs';
import { POSIX_ONLY } from '../support/processes.mjs';
import { SAVING, savedAfter, savingProject } from '../support/saving-project.mjs';

const testOf = (tool) => JSON.stringify({ version: 1, name: tool, server: 'saving', steps: [{ tool }] });
const FILES = {
  '.mcp-inspector/tests/count.json': testOf('count'),
  '.mcp-inspector/tests/hang.json': testOf('hang'),
  'package.json': JSON.stringify({ scripts: { start: `node "${SAVING}" SIGTERM` } }),
  'code.mjs': '',
};
const NPM_START = { command: 'npm', args: ['start', '--silent', '--no-update-notifier'] };

/** Starts a command, and waits until its server has the call that never ends. */
async function hanging(t, project, args, nodeArgs = []) {
  const child = spawn(process.execPath, [...nodeArgs, CLI, ...args], { cwd: project.root });
  t.after(() => child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  if (args[0] === 'agent') {
    const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const clientInfo = { name: 'test-agent', version: '1.0.0' };
    send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
    await once(child.stdout, 'data');
    send({ method: 'notifications/initialized' });
    send({ id: 2, method: 'tools/call', params: { name: 'call_tool', arguments: { tool: 'hang' } } });
  }
  await project.notes('hang');
  return { child, exited };
}

describe('a server saves', { ...POSIX_ONLY, concurrency: 3 }, () => {
  for (const [args, entry] of [
    [['tools']],
    [['call', 'count']],
    [['check']],
    [['test', 'count']],
    [['tools'], NPM_START],
  ]) {
    test(`at the end of ${args[0]}${entry ? ', behind npm start' : ''}`, async () => {
      const project = savingProject(entry, FILES);
      const { code, stdout, stderr } = await runCli(args, { cwd: project.root });
      assert.equal(code, 0, stdout + stderr);
      assert.deepEqual(project.remains(), savedAfter(1));
    });
  }

  for (const [args, signal] of [
    [['call', 'hang'], 'SIGINT'],
    [['call', 'hang'], 'SIGHUP'],
    [['test', 'hang', 'count'], 'SIGTERM'],
    [['agent'], 'SIGTERM'],
    [['agent']],
  ]) {
    test(`when ${args[0]} gets ${signal ?? "its stdin's end"}`, async (t) => {
      const project = savingProject({}, FILES);
      const { child, exited } = await hanging(t, project, args);
      if (signal) child.kill(signal);
      else child.stdin.end();
      await exited;
      assert.deepEqual(project.remains(), savedAfter(1));
    });
  }

  for (const [name, entry] of Object.entries({ "at its stdin's end": {}, 'on SIGTERM, behind npm start': NPM_START })) {
    test(`${name}, after the command is killed`, async (t) => {
      const project = savingProject(entry, FILES);
      (await hanging(t, project, ['call', 'hang'])).child.kill('SIGKILL');
      await eventually(() => assert.deepEqual(project.remains(), savedAfter(1)));
    });
  }

  const exits = `process.on('SIGUSR2', () => process.exit(9));`;
  const lacksShell = `import processes from 'node:child_process';
    import { syncBuiltinESMExports } from 'node:module';
    const { spawn } = processes;
    processes.spawn = (command, ...rest) => spawn(command === '/bin/sh' ? '/no/such/shell' : command, ...rest);
    syncBuiltinESMExports();`;
  for (const [name, preload] of Object.entries({ 'a shell': exits, 'no shell': lacksShell + exits })) {
    test(`when the command exits abruptly, on a system with ${name}`, async (t) => {
      const project = savingProject({ args: [SAVING, 'SIGTERM'] }, { 'preload.mjs': preload });
      const nodeArgs = ['--import', pathToFileURL(join(project.root, 'preload.mjs')).href];
      (await hanging(t, project, ['call', 'hang'], nodeArgs)).child.kill('SIGUSR2');
      await eventually(() => assert.deepEqual(project.remains(), savedAfter(1)));
    });
  }

  test("between an agent's calls, also after one that it cancelled", async (t) => {
    const project = savingProject({}, FILES);
    const agent = await connectAgent(t, project.root);
    assert.equal((await askAgent(agent, 'call_tool', { tool: 'count' })).output, '0');
    const cancel = new AbortController();
    const { signal } = cancel;
    const hang = { tool: 'hang', restart: true };
    const call = agent.callTool({ name: 'call_tool', arguments: hang }, undefined, { signal });
    await project.notes('hang');
    cancel.abort();
    await assert.rejects(call);
    assert.equal((await askAgent(agent, 'call_tool', { tool: 'count', restart: true })).output, '2');
  });

  test('at Restart, a watched save, a reload, a closed tab and Ctrl+C of open', async (t) => {
    const project = savingProject({}, FILES);
    const config = join(project.root, '.vscode/mcp.json');
    const { url, stop } = await startOpen(t, project.root, ['--watch', '--config', config]);
    const profile = await newProfile(t);
    const page = await visit(profile, url);
    await project.notes('read 0');
    const restart = page.getByRole('button', { name: /^Restart/ }).first();
    await restart.click();
    await project.notes('read 1');
    await restart.waitFor();
    writeFileSync(join(project.root, 'code.mjs'), '// saved');
    await project.notes('read 2');
    await page.reload();
    await project.notes('read 3');
    await page.close();
    await eventually(() => assert.deepEqual(project.remains(), savedAfter(4)));
    await visit(profile, url);
    await project.notes('read 4');
    await stop();
    assert.deepEqual(project.remains(), savedAfter(5));
    assert.deepEqual(project.journal(), ['read 0', 'read 1', 'read 2', 'read 3', 'read 4']);
  });
});
