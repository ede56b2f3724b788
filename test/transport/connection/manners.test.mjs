// What a connection sends and makes of a server's answer, where a plain client would be wrong or noisy.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ReplyLog } from '../../../src/inspector/servers/reply-log.ts';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { argumentsAsTyped } from '../../../src/util/json/syntax.ts';
import { inRepo, tempFolder } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { JSON_TYPE, rpcError, serveQuirk, STREAM_TYPE } from '../../support/servers/quirky.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';

/** It logs the probe as Python's SDK does, and echoes the line of a call. */
function noisyServer() {
  const script = `import { plainReply } from ${JSON.stringify(inRepo('test/support/servers/quirky.mjs'))};
    import { appendFileSync, readFileSync } from 'node:fs';
    import { createInterface } from 'node:readline';
    for await (const line of createInterface(process.stdin)) {
      const message = JSON.parse(line);
      if (message.method === 'server/discover') console.error("input_value='server/discover'"), appendFileSync('probes', '.');
      if (message.method === 'tools/call') message.params.arguments.text = line;
      const reply = plainReply(message, { revision: readFileSync('revision', 'utf8') });
      if (reply) console.log(JSON.stringify(reply));
    }`;
  const cwd = tempFolder({ 'server.mjs': script, revision: '2025-06-18', probes: '' });
  return { cwd, hosted: hostServer({ command: process.execPath, args: ['server.mjs'], cwd }) };
}

test('a server that logs the probe as an error gets it once, and again after an upgrade', async (t) => {
  const { cwd, hosted } = noisyServer();
  t.after(() => hosted.olderServer.keep(''));
  const probesAfterStart = async () => (await connect(t, { hosted }), readFileSync(join(cwd, 'probes'), 'utf8').length);
  assert.deepEqual([await probesAfterStart(), await probesAfterStart()], [1, 1]);
  writeFileSync(join(cwd, 'revision'), '2025-11-25');
  assert.deepEqual([await probesAfterStart(), await probesAfterStart()], [2, 2]);
});

test('numbers are sent as they were typed', async (t) => {
  const { call } = await connect(t, { ...noisyServer(), protocol: '2025-06-18' });
  const typed = '{"a":1.0,"b":1e3,"c":"1.0","d":[-0,2]}';
  assert.ok(textOf(await call('echo', argumentsAsTyped(typed))).includes(typed));
});

test('a pin makes a server of both eras speak the older one', async (t) => {
  const { url } = await serveSdk2(t);
  for (const protocol of ['2025-03-26', '2026-07-28'])
    assert.equal((await connect(t, { url, protocol })).connection.info.protocolVersion, protocol);
});

test('a list that the server does not declare is not asked for', async (t) => {
  const { url, count } = await serveQuirk(t);
  assert.deepEqual(await (await connect(t, { url })).connection.list('prompts'), { items: [], faults: [] });
  assert.equal(count('prompts/list'), 0);
});

test('a reply whose lines end in CR alone is taken as the stream closes', async (t) => {
  const send = ({ response, reply }) =>
    response.writeHead(200, STREAM_TYPE).end(`event: message\rdata: ${JSON.stringify(reply)}\r\r`);
  const { call } = await connect(t, { url: (await serveQuirk(t, { send })).url });
  assert.equal(textOf(await call('echo', { text: 'hi' })), 'hi');
});

test('a task that the server cancels is cancelled', async (t) => {
  function first({ message: { id, method, params }, response }) {
    const result = params?.task
      ? { task: { taskId: 't', status: 'working' } }
      : method === 'tasks/get' && { taskId: 't', status: 'cancelled' };
    const reply =
      method === 'tasks/result' ? rpcError(id, -32603, 'No result') : result && { jsonrpc: '2.0', id, result };
    return reply && response.writeHead(200, JSON_TYPE).end(JSON.stringify(reply));
  }
  const { call } = await connect(t, { url: (await serveQuirk(t, { first })).url });
  assert.deepEqual(await call('echo', {}, { asTask: true }), {
    status: 'cancelled',
    warning: 'The server cancelled the task.',
  });
});

test('a call whose sampling request is declined says so', async (t) => {
  const replies = new ReplyLog();
  const onRequest = (request) => replies.ask(request, () => Promise.reject(new Error('No')));
  const { call } = await connect(t, { url: (await serveSdk2(t)).url }, { onRequest });
  const { status, failure, warning } = await replies.recordDuring(() => call('ask', { kind: 'sampling' }));
  assert.deepEqual([status, failure, warning.split(':')[0]], ['cancelled', undefined, 'Declined']);
});
