import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { PacedChannel } from '../../../src/node/hosts/paced-channel.ts';
import { costOf, withAcks } from '../../../src/host/pacing.ts';
import { eventually } from '../../support/cli.mjs';
import { serveHttp } from '../../support/servers/http.mjs';

const notification = (method, params) => JSON.stringify({ jsonrpc: '2.0', method: `notifications/${method}`, params });
const asLine = (line) => ({ type: 'stdout', line });
const asEvent = (data) => ({ type: 'chunk', id: 0, text: `id: 7\nevent: message\ndata: ${data}\n\n` });
const REPLY = asLine('{"jsonrpc":"2.0","id":1,"result":{}}');
const FLOODS = {
  stderr: (n) => ({ type: 'stderr', line: `line ${n}` }),
  noise: (n) => asLine(`{"level":"info","msg":"line ${n}"}`),
  logs: (n) => asLine(notification('message', { data: n })),
  'logs over HTTP': (n) => asEvent(notification('message', { data: n })),
  progress: (n) => asLine(notification('progress', { progressToken: 1, progress: n })),
  list_changed: () => asLine(notification('tools/list_changed')),
};

for (const [kind, frameOf] of Object.entries(FLOODS)) {
  test(`a flood of ${kind} is thinned out and counted, and the reply follows its end`, () => {
    const frames = [];
    let emit;
    new PacedChannel(
      (onFrame) => ((emit = onFrame), { send() {} }),
      (frame) => frames.push(frame),
    );
    const once = asLine(notification('prompts/list_changed'));
    for (let n = 0; n < 20_000; n++) emit(n === 10_000 ? once : frameOf(n));
    emit(REPLY);
    emit({ type: 'closed', reason: '' });
    const [reply, report] = frames.splice(-3);
    assert.equal(reply, REPLY);
    assert.ok(frames.length < 5000 && frames.includes(once));
    assert.deepEqual(
      frames.findLast((frame) => frame !== once),
      frameOf(19_999),
    );
    assert.equal(Number(report.line.replace(/\D/g, '')), 20_000 - frames.length);
  });
}

test('a page that keeps up misses nothing', () => {
  let emit;
  let count = 0;
  const open = (onFrame) => new PacedChannel((take) => ((emit = take), { send() {} }), onFrame);
  withAcks(open)(() => count++);
  for (let n = 0; n < 20_000; n++) emit(FLOODS.stderr(n));
  assert.equal(count, 20_000);
});

const COUNT = 60;
const BIG = `JSON.stringify({ jsonrpc: '2.0', id: 1, result: { text: 'x'.repeat(500_000) } })`;
const SERVERS = {
  stdio: () => ({
    command: process.execPath,
    args: ['-e', `for (let n = 0; n < ${COUNT}; n++) console.log(${BIG}); process.stdin.resume()`],
  }),
  HTTP: async (t) => {
    const data = JSON.stringify({ jsonrpc: '2.0', id: 1, result: { text: 'x'.repeat(500_000) } });
    const { origin } = await serveHttp(t, (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${data}\n\n`.repeat(COUNT)),
    );
    return { url: origin };
  },
};

for (const [kind, configOf] of Object.entries(SERVERS)) {
  test(`a server on ${kind} waits for a page that is behind, and no reply is dropped`, async (t) => {
    async function open(acknowledges) {
      const replies = [];
      const channel = new PacedChannel(hostServer(await configOf(t)).open, (frame) => {
        if (costOf(frame) > 1000) replies.push(frame);
        if (acknowledges) setImmediate(() => channel.send({ type: 'ack', cost: costOf(frame) }));
      });
      t.after(() => channel.close());
      channel.send({ type: 'fetch', id: 0, method: 'POST', headers: [], body: '{}' });
      return { channel, replies };
    }
    const { channel, replies } = await open(false);
    await eventually(() => assert.ok(replies.length >= 16));
    // A page that keeps up started later and has all its replies, so this one would have too.
    const control = await open(true);
    await eventually(() => assert.equal(control.replies.length, COUNT));
    assert.ok(replies.length < 20, `${replies.length} came`);
    channel.send({ type: 'ack', cost: COUNT * costOf(replies[0]) });
    await eventually(() => assert.equal(replies.length, COUNT));
  });
}
