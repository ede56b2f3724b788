import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { CallLogs, SHARED_LOGS } from '../../../src/transport/wire/call-logs.ts';
import { CallTracker } from '../../../src/transport/wire/call-tracker.ts';
import { connect, stdioConfig } from '../../support/connection.mjs';
import { rawReplies, serveRaw } from '../../support/servers/raw.mjs';

const RESULT = '{"structuredContent": {"n":1.0,"2":0,"1":0,"1":1}, "content":[],"isError":true}';
const REPLY = `{"result":${RESULT},"jsonrpc":"2.0","id":$ID}`;
const NOTE =
  '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"error","logger":"db","data":{"a":1}}}';

const LINKS = {
  stdio: async () => ({ hosted: hostServer(stdioConfig('raw-stdio.mjs')) }),
  'an event stream': async (t) => ({ url: (await serveRaw(t, { stream: true })).url }),
  "a host's HTTP": async (t) => ({ hosted: hostServer({ url: String((await serveRaw(t, { stream: true })).url) }) }),
};
for (const [name, target] of Object.entries(LINKS)) {
  test(`over ${name}, a call keeps its result's text and its own log messages`, async (t) => {
    const { call } = await connect(t, await target(t));
    const { resultText, logs } = await call('reply', { texts: [NOTE, REPLY] });
    assert.deepEqual({ resultText, logs }, { resultText: RESULT, logs: '[error db] {"a":1}' });
    assert.equal((await call('reply', { texts: [REPLY] })).logs, undefined);
  });
}

test("an HTTP error is the server's answer only if it is a JSON-RPC reply from a server that is up", async (t) => {
  const { call } = await connect(t, { url: (await serveRaw(t)).url });
  assert.equal((await call('reply', { texts: [REPLY] })).resultText, RESULT);
  const rpc = '{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"No"}}';
  const gateway = '{"error":{"code":503,"message":"Quota"}}';
  for (const [status, text, code] of [
    [503, gateway],
    [500, gateway],
    [503, rpc],
    [429, rpc],
    [500, rpc, -32602],
  ]) {
    const { error, refusedWith } = await call('reply', { texts: [text], http: { status } });
    assert.deepEqual([error.code, refusedWith], [code, code ? undefined : status]);
  }
});

test('stderr that is read just after the reply belongs to the call', async (t) => {
  const open = (onFrame) => ({
    close() {},
    send({ line }) {
      for (const reply of rawReplies(line)) setImmediate(() => onFrame({ type: 'stdout', line: reply }));
      if (line.includes('tools/call'))
        setImmediate(() => setImmediate(() => onFrame({ type: 'stderr', line: 'Stack' })));
    },
  });
  const { call } = await connect(t, { hosted: { kind: 'stdio', label: 'late', open } });
  assert.equal((await call('reply', { texts: [REPLY] })).logs, 'Stack');
  assert.equal((await call('mirror')).logs, 'Stack');
  for (const { logs } of await Promise.all([call('mirror'), call('mirror')]))
    assert.equal(logs, `${SHARED_LOGS}\nStack\nStack`);
});

test('a flood leaves its last 4 kB, in whole characters, and says so', () => {
  const logs = new CallLogs();
  const log = logs.start();
  for (let line = 0; line < 10_000; line++) logs.addStderr(`😀😀😀 ${line}`);
  assert.match(log.text, /^\[Earlier lines were dropped\.\]\n[^\ufffd]+ 9999$/);
  assert.ok(Buffer.byteLength(log.text) <= 4000 && Buffer.byteLength(log.text) > 3990);
});

test("someone else's calls keep their text and late stderr, in a batch too", () => {
  const ended = [];
  const tracker = new CallTracker({ started() {}, ended: (_call, outcome) => ended.push(outcome) }, Date.now, true);
  for (const id of [1, 2]) {
    tracker.fromClient({ id, method: 'tools/call', params: { name: 'a' } });
    const batch = `[${NOTE},${REPLY.replace('$ID', id)}]`;
    tracker.fromServer(JSON.parse(batch), batch);
    tracker.fromStderr(`Stack ${id}`);
  }
  tracker.flush();
  assert.deepEqual(
    ended.map(({ resultText, logs }) => [resultText, logs]),
    [1, 2].map((id) => [RESULT, `[error db] {"a":1}\nStack ${id}`]),
  );
});
