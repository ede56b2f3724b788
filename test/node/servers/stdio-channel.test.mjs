import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { describe, test } from 'node:test';
import { isTreeRunning, OWN_GROUP } from '../../../src/node/servers/process-tree.ts';
import { StdioChannel } from '../../../src/node/servers/stdio-channel.ts';
import { MAX_MESSAGE_BYTES } from '../../../src/transport/wire/limits.ts';
import { TOO_LARGE } from '../../../src/transport/wire/limits.ts';
import { eventually, inRepo } from '../../support/cli.mjs';
import { isRunning, POSIX_ONLY } from '../../support/processes.mjs';
import { SAVING, savedAfter, savingProject } from '../../support/saving-project.mjs';

function open(t, config) {
  const frames = [];
  const channel = new StdioChannel(config, (frame) => frames.push(frame));
  t.after(() => channel.close());
  const lines = (type) => frames.filter((frame) => frame.type === type).map(({ line }) => line);
  const ending = () => eventually(() => frames.find(({ type }) => type === 'closed') ?? assert.fail('It still runs.'));
  return { channel, frames, lines, ending };
}

const inShell = (script) => ({ command: '/bin/sh', args: ['-c', script, process.execPath, SAVING] });

/** Starts the server with a pipe of its own, and exits when its stdin ends or it gets a line. */
const hastyWrapper = (stdio) => ({
  args: [
    '-e',
    `child_process.spawn(process.execPath, [process.argv[1]], { stdio: ['pipe', '${stdio}', '${stdio}'] });
     process.stdin.on('end', () => process.exit()).on('data', () => process.exit(3));`,
    SAVING,
  ],
});

test('a prompt server is stopped without any timer', async (t) => {
  const script = 'console.log("up"); process.stdin.resume()';
  const { channel, frames, lines } = open(t, { command: process.execPath, args: ['-e', script] });
  await eventually(() => assert.deepEqual(lines('stdout'), ['up']));
  t.mock.timers.enable({ apis: ['setTimeout'] });
  await channel.close();
  assert.deepEqual(frames.at(-1), { type: 'closed', reason: 'The server exited with code 0.' });
});

test('a group of zombies does not count as running', { skip: process.platform !== 'linux' }, () => {
  const child = spawn('/bin/sh', ['-c', 'read -r _'], OWN_GROUP);
  assert.equal(isTreeRunning(child), true);
  child.kill();
  // Node reaps it only once this function has returned.
  while (isRunning(child.pid));
  assert.equal(process.kill(-child.pid, 0), true);
  assert.equal(isTreeRunning(child), false);
});

describe('stopping', { ...POSIX_ONLY, concurrency: 3 }, () => {
  for (const [name, entry] of Object.entries({
    "at its stdin's end": {},
    'on SIGTERM': { args: [SAVING, 'SIGTERM'] },
    'on SIGTERM, behind a shell that dies of it': inShell('"$0" "$1" SIGTERM; true'),
    'on SIGTERM, holding none of our pipes': inShell('"$0" "$1" SIGTERM >/dev/null 2>&1; true'),
    "behind a wrapper that exits at its stdin's end": hastyWrapper('inherit'),
    'behind such a wrapper, holding none of our pipes': hastyWrapper('ignore'),
  })) {
    test(`a server saves ${name}`, async (t) => {
      const project = savingProject(entry);
      const { channel } = open(t, project.config);
      await project.notes('read 0');
      await channel.close();
      assert.deepEqual(project.remains(), savedAfter(1));
    });
  }

  for (const [name, edit] of Object.entries({
    'as it was': {},
    renamed: { name: 'other' },
    'with another command': { args: ['--no-warnings', SAVING] },
  })) {
    test(`a server that is started again ${name} waits for the old process, and misses no message`, async (t) => {
      const project = savingProject({ args: [SAVING, 'SIGTERM'] });
      const old = open(t, project.config);
      await project.notes('read 0');
      void old.channel.close();
      const { channel, lines } = open(t, { ...project.config, ...edit });
      channel.send({ type: 'stdin', line: '{"jsonrpc":"2.0","id":7,"method":"ping"}' });
      await eventually(() => assert.equal(JSON.parse(lines('stdout')[0]).id, 7));
      assert.deepEqual(project.journal(), ['read 0', 'read 1']);
    });
  }

  test('a start that is given up while it waits starts nothing', async (t) => {
    const project = savingProject();
    const old = open(t, project.config);
    await project.notes('read 0');
    void old.channel.close();
    await open(t, project.config).channel.close();
    const last = open(t, project.config);
    await project.notes('read 1');
    await last.channel.close();
    assert.deepEqual(project.journal(), ['read 0', 'read 1']);
  });

  test("a wrapper's crash is told, and its child saves before the next start", async (t) => {
    const project = savingProject(hastyWrapper('ignore'));
    const { channel, ending } = open(t, project.config);
    await project.notes('read 0');
    channel.send({ type: 'stdin', line: 'crash' });
    assert.equal((await ending()).reason, 'The server exited with code 3.');
    open(t, project.config);
    await eventually(() => assert.deepEqual(project.journal(), ['read 0', 'read 1']));
  });

  test('a crash is told while a child that holds the pipes still has its time', async (t) => {
    const { channel, lines, ending } = open(t, inShell('trap "" TERM; sleep 60 & echo $!; exit 3'));
    assert.equal((await ending()).reason, 'The server exited with code 3.');
    assert.equal(isRunning(lines('stdout')[0]), true);
    await channel.close();
    assert.equal(isRunning(lines('stdout')[0]), false);
  });

  test('a server whose message is too large still saves', async (t) => {
    const project = savingProject(inShell(`head -c ${MAX_MESSAGE_BYTES + 1} /dev/zero; exec "$0" "$1" SIGTERM`));
    const { channel, ending } = open(t, project.config);
    assert.equal((await ending()).reason, TOO_LARGE);
    await channel.close();
    assert.deepEqual(project.remains(), savedAfter(1));
  });

  test('a server that was held is read again, so that it can finish', async (t) => {
    const { channel, frames } = open(t, inShell('read -r _; head -c 3000000 /dev/zero'));
    channel.setPaused(true);
    const closed = channel.close();
    channel.setPaused(true);
    await closed;
    assert.equal(frames.at(-1).reason, 'The server exited with code 0.');
  });

  test('a group that ignores all is killed, and the log says so', async (t) => {
    const stubborn = { command: process.execPath, args: [inRepo('test/support/servers/stubborn.mjs')] };
    const { channel, lines } = open(t, stubborn);
    await eventually(() => assert.equal(lines('stdout').length, 2));
    await channel.close();
    assert.deepEqual(lines('stdout').filter(isRunning), []);
    assert.deepEqual(lines('stderr'), ['The server still ran 2 s after SIGTERM, and was killed.']);
  });
});
