import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { RootsPause } from '../../../src/transport/features/roots-pause.ts';
import { FILESYSTEM, tempFolder } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';

const shared = () => Promise.resolve({ roots: [] });
const never = () => new Promise(() => {});

for (const [when, waitMs, { answer = shared, ping = async () => true, signal }] of [
  ['roots are shared', 100, {}],
  ['roots are refused', 0, { answer: () => Promise.reject(new Error('No')) }],
  ['the question is never answered', 500, { answer: never }],
  ['the server answers no ping', 25, { ping: async () => false }],
  ['it is cancelled', 0, { ping: never, signal: AbortSignal.abort() }],
]) {
  test(`the first call waits ${waitMs} ms when ${when}`, async (t) => {
    t.mock.timers.enable({ apis: ['setTimeout'] });
    const roots = new RootsPause(ping);
    void Promise.allSettled([roots.follow(answer)({ method: 'roots/list' })]);
    let outcome;
    void roots.before(async () => (outcome = { status: 'completed' }), signal);
    let waited = 0;
    for (await turn(); !outcome && waited < 1000; await turn()) t.mock.timers.tick(((waited += 25), 25));
    assert.equal(waited, waitMs);
  });
}

const POSIX_ONLY = { skip: process.platform === 'win32' };

test('server-filesystem has its roots for the first call, though it was held up', POSIX_ONLY, async (t) => {
  const [started, root] = [tempFolder(), tempFolder()];
  const preload = 'data:text/javascript,console.error(process.pid)';
  const hosted = hostServer({ command: process.execPath, args: ['--import', preload, FILESYSTEM, started] });
  let pid;
  let onAsked;
  const asked = new Promise((resolve) => (onAsked = resolve));
  const onTraffic = ({ kind, text }) => kind === 'stderr' && (pid ??= Number(text));
  async function onRequest() {
    // As a busy machine would do it.
    process.kill(pid, 'SIGSTOP');
    setTimeout(() => process.kill(pid, 'SIGCONT'), 300);
    onAsked();
    return { roots: [{ uri: pathToFileURL(root).href }] };
  }
  const { call } = await connect(t, { hosted }, { onTraffic, onRequest });
  await asked;
  assert.equal(textOf(await call('list_allowed_directories')), `Allowed directories:\n${root}`);
});
