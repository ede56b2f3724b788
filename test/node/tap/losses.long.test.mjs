import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { burst, callLine, tally } from '../../support/burst.mjs';
import { CLI, eventually, tempFolder } from '../../support/cli.mjs';
import { answerOverHttp, INSTANT_SERVER } from '../../support/servers/instant.mjs';
import { logFiles, TRAFFIC } from '../../support/traffic-logs.mjs';

const POSIX = { skip: process.platform === 'win32' };
const STDIO = ['--', process.execPath, INSTANT_SERVER];
const LARGE = { input: { size: 200_000 } };

function startTap(t, server, { root = tempFolder(), fault, wrapper = [] } = {}) {
  const preload = fault ? ['--import', import.meta.resolve('../../support/faulty-thread.mjs')] : [];
  const [command, ...args] = [...wrapper, process.execPath, ...preload, CLI, 'tap', '--root', root, ...server];
  const tap = spawn(command, args, { env: { ...process.env, TAP_FAULT: fault } });
  t.after(() => tap.stdin.destroy());
  // A burst goes on writing to a tap that was stopped.
  tap.stdin.on('error', () => {});
  const ended = Promise.all([text(tap.stderr), once(tap, 'close')]).then(([stderr, exit]) => ({ stderr, exit }));
  return { tap, root, ended, end: () => (tap.stdin.end(), ended) };
}

async function listen(t, handler) {
  const http = createServer(handler);
  await once(http.listen(0, '127.0.0.1'), 'listening');
  t.after(() => http.close().closeAllConnections());
  return [`http://127.0.0.1:${http.address().port}/mcp`];
}

const loggedText = (root) => readFileSync(logFiles(root)[0], 'utf8');
const entriesOf = (root) => loggedText(root).trim().split('\n').map(JSON.parse);

describe('a burst', { concurrency: 4 }, () => {
  test('waits for a slow disk, and is logged whole', async (t) => {
    const { tap, root, end } = startTap(t, STDIO, { fault: 'slow' });
    await burst(tap, 150, LARGE);
    assert.deepEqual(await end(), { stderr: '', exit: [0, null] });
    const { completed, last } = await tally(root);
    assert.deepEqual([completed, JSON.parse(last).type], [150, 'end']);
  });

  for (const [name, serve, calls, input, maxHeld, maxLost] of [
    ['small calls', () => STDIO, 12_000, {}, 6000, 0],
    ['large calls', () => STDIO, 160, LARGE.input, 130, 120],
    ['large calls over HTTP', (t) => listen(t, answerOverHttp), 160, LARGE.input, 130, 120],
  ]) {
    test(`of ${name} is held back while the disk takes nothing, and each is logged or counted`, async (t) => {
      const { tap, root, end } = startTap(t, await serve(t), { fault: 'stalled' });
      let answered = 0;
      const done = burst(tap, calls, { input, onReply: (count) => (answered = count) });
      await Promise.race([done, once(tap.stderr, 'readable')]);
      const held = answered;
      writeFileSync(join(root, 'wake'), '');
      assert.ok(held <= maxHeld, `${held} calls waited in memory.`);
      await done;
      await eventually(() => assert.match(loggedText(root), /"completed"/));
      const lost = Number(/lacks (\d+) call/.exec((await end()).stderr)?.[1] ?? 0);
      assert.equal((await tally(root)).completed + lost, calls);
      assert.ok(lost <= maxLost, `${lost} calls were lost.`);
    });
  }

  for (const signal of ['SIGTERM', 'SIGINT']) {
    test(`that ${signal} ends has every answered call in its log`, POSIX, async (t) => {
      const { tap, root, ended } = startTap(t, STDIO);
      const answered = await burst(tap, Infinity, { onReply: (count) => count === 5000 && tap.kill(signal) });
      assert.deepEqual((await ended).exit, [null, signal]);
      const { completed, last } = await tally(root);
      assert.deepEqual([completed, JSON.parse(last).type], [answered, 'end']);
    });
  }
});

describe('a loss is reported, and costs the agent no call', { concurrency: 3 }, () => {
  for (const [name, options, cause] of [
    ['a disk that has stalled', { fault: 'stalled' }, /the disk has not answered/],
    ['a folder that cannot be written', { root: tempFolder({ [TRAFFIC]: 'a file in the way' }) }, /ENOTDIR|ENOENT/],
  ]) {
    test(name, async (t) => {
      const { tap, end } = startTap(t, STDIO, options);
      assert.equal(await burst(tap, 100, LARGE), 100);
      const { stderr, exit } = await end();
      assert.match(stderr, cause);
      assert.match(stderr, /Calls are left out.*lacks 100 calls of 100\.\n$/s);
      assert.deepEqual(exit, [0, null]);
    });
  }

  test('a disk that fills up in the middle of a write', POSIX, async (t) => {
    const { tap, root, end } = startTap(t, STDIO, { wrapper: ['sh', '-c', 'ulimit -f 40; exec "$@"', 'sh'] });
    await burst(tap, 900);
    const { stderr } = await end();
    const { completed } = await tally(root);
    assert.ok(completed > 0);
    assert.match(stderr, new RegExp(`EFBIG.*lacks ${900 - completed} calls of 900\\.\\n$`, 's'));
  });

  for (const [fault, cause] of Object.entries({ throws: 'Out of luck', exits: 'its thread exited with code 0' })) {
    test(`a logging thread that ${fault}`, async (t) => {
      const { tap, end } = startTap(t, STDIO, { fault });
      assert.equal(await burst(tap, 100, LARGE), 100);
      const { stderr, exit } = await end();
      assert.match(stderr, new RegExp(`Logging has stopped \\(${cause}\\).*incomplete: .* after 0 calls\\.\\n$`, 's'));
      assert.deepEqual(exit, [0, null]);
    });
  }

  test('a reply that is too large to log', async (t) => {
    const { tap, root, end } = startTap(t, STDIO);
    tap.stdout.resume();
    tap.stdin.write(callLine(1, { size: 101e6 }) + callLine(2));
    assert.match((await end()).stderr, /^.*from the server was passed on, but not logged: it is over 100\.0 MB\.\n$/);
    const calls = entriesOf(root).filter(({ status }) => status && status !== 'running');
    assert.deepEqual(
      calls.map(({ status, error }) => error?.message ?? status),
      ['The reply was passed on, but not logged: it is over 100.0 MB.', 'completed'],
    );
  });
});

test('one huge log pushes out no small ones, and its removal is reported', async (t) => {
  const paths = ['a', 'b', 'c', 'd', 'e', 'huge'].map((name) => `${TRAFFIC}/${name}.jsonl`);
  const root = tempFolder(Object.fromEntries(paths.map((path) => [path, '{}\n'])));
  truncateSync(join(root, paths[5]), 716e6);
  paths.forEach((path, index) => utimesSync(join(root, path), index + 1, index + 1));
  const { tap, end } = startTap(t, STDIO, { root });
  await burst(tap, 1);
  const { stderr } = await end();
  assert.deepEqual(
    paths.filter((path) => existsSync(join(root, path))),
    paths.slice(0, 5),
  );
  assert.match(stderr, /Removed 1 old log \(716\.0 MB\)/);
});

describe('a tap that is stopped lets its server finish', { ...POSIX, concurrency: 3 }, () => {
  test('behind a wrapper that dies at once', async (t) => {
    const script = `console.log('ready');
      process.stdin.resume().on('end', () => setTimeout(() => {
        fs.writeSync(1, 'saving\\n');
        fs.writeSync(2, 'saved\\n');
      }, 1000))`;
    const { tap, ended } = startTap(t, ['--', 'sh', '-c', '"$@"; true', 'sh', process.execPath, '-e', script]);
    await once(tap.stdout, 'data');
    tap.kill('SIGTERM');
    assert.deepEqual(await ended, { stderr: 'saved\n', exit: [null, 'SIGTERM'] });
  });

  for (const [name, isAnswered, status, methods] of [
    ['a call that ends soon is waited for', true, 'completed', ['POST', 'POST', 'DELETE']],
    ['the session of a call that goes on is left open', false, 'failed', ['POST', 'POST']],
  ]) {
    test(`over HTTP, ${name}`, async (t) => {
      const seen = [];
      const server = await listen(t, async (incoming, response) => {
        seen.push(incoming.method);
        if (incoming.method === 'DELETE') return response.end();
        const { id, method } = await json(incoming);
        const reply = () =>
          response
            .writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 's' })
            .end(JSON.stringify({ jsonrpc: '2.0', id, result: { content: [] } }));
        if (method === 'initialize') return reply();
        tap.kill('SIGTERM');
        if (isAnswered) setTimeout(reply, 300);
      });
      const { tap, root, ended } = startTap(t, server);
      tap.stdout.resume();
      tap.stdin.write(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{}}\n${callLine(1)}`);
      assert.deepEqual((await ended).exit, [null, 'SIGTERM']);
      assert.deepEqual([entriesOf(root).at(-2).status, seen], [status, methods]);
    });
  }
});
