import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually } from '../../support/cli.mjs';
import { event, JSON_TYPE, rpcError, serveQuirk, STREAM_TYPE } from '../../support/servers/quirky.mjs';
import { tapTransport } from '../../support/tap.mjs';

async function agentFor(t, url, signInHost) {
  const client = new Client({ name: 'agent', version: '1' });
  const transport = tapTransport(t, { url }, signInHost);
  await client.connect(transport);
  const echo = async (text = 'hi') => (await client.callTool({ name: 'echo', arguments: { text } })).content[0].text;
  return { echo, transport };
}

const REFUSALS = {
  404: [404, ''],
  410: [410, ''],
  '400, as the 1.x examples do': [
    400,
    JSON.stringify(rpcError(null, -32000, 'Bad Request: No valid session ID provided')),
  ],
  '400, as a lone 1.x transport does': [
    400,
    JSON.stringify(rpcError(null, -32000, 'Bad Request: Server not initialized')),
  ],
  '400 with no body': [400, ''],
  '401 about the session': [401, 'Unauthorized: Session not found'],
};

describe('a restarted server', { concurrency: 3 }, () => {
  for (const [name, [status, body]] of Object.entries(REFUSALS)) {
    test(`that answers ${name} costs one call, and the rest share a new session`, async (t) => {
      const server = await serveQuirk(t, {
        sessions: true,
        forget: ({ response }) => response.writeHead(status).end(body),
      });
      const { echo } = await agentFor(t, server.url, { openBrowser: () => assert.fail('No sign-in is needed.') });
      await echo();
      server.state.sessions.clear();
      await assert.rejects(echo(), new RegExp(`HTTP ${status}`));
      assert.deepEqual(await Promise.all(['a', 'b', 'c'].map(echo)), ['a', 'b', 'c']);
      assert.deepEqual(['initialize', 'notifications/initialized', 'tools/call'].map(server.count), [2, 2, 5]);
    });
  }

  for (const [name, quirk] of Object.entries({ 'with sessions': { sessions: true }, 'on HTTP+SSE': { sse: true } })) {
    test(`${name} that is down for a while takes the first call after it`, async (t) => {
      let isDown = false;
      const server = await serveQuirk(t, { ...quirk, first: ({ request }) => isDown && request.socket.destroy() });
      const { echo } = await agentFor(t, server.url);
      await echo();
      isDown = true;
      server.restart();
      for (let calls = 0; calls < 3; calls++) await assert.rejects(echo(), /connection to .* failed|stream ended/);
      isDown = false;
      assert.equal(await echo(), 'hi');
    });
  }

  test('that refuses the new handshake at first is asked again', async (t) => {
    let isStarting = false;
    const first = ({ message, response }) =>
      isStarting && message.method === 'initialize' && response.writeHead(503).end('Starting');
    const server = await serveQuirk(t, { sessions: true, first });
    const { echo } = await agentFor(t, server.url);
    await echo();
    server.state.sessions.clear();
    isStarting = true;
    await assert.rejects(echo(), /no longer knew the session/);
    await assert.rejects(echo(), /Cannot open a new session.*HTTP 503: Starting/);
    isStarting = false;
    assert.equal(await echo(), 'hi');
  });
});

test('after an outage that the session outlives, its event stream is opened again', async (t) => {
  let isDown = false;
  const server = await serveQuirk(t, {
    sessions: true,
    stream: true,
    first: ({ request }) => isDown && request.socket.destroy(),
  });
  const { echo, transport } = await agentFor(t, server.url);
  await eventually(() => assert.ok(server.state.stream));
  isDown = true;
  server.dropConnections();
  await eventually(() => assert.equal(transport.warnings.length, 2));
  isDown = false;
  assert.deepEqual([await echo(), server.count('initialize')], ['hi', 1]);
  await eventually(() => assert.ok(server.state.stream));
});

test("a refusal of one call's arguments keeps the session", async (t) => {
  const first = ({ message, response }) =>
    message.params?.arguments?.text === 'bad' && response.writeHead(400).end('Bad text');
  const server = await serveQuirk(t, { sessions: true, first });
  const { echo } = await agentFor(t, server.url);
  await assert.rejects(echo('bad'), /HTTP 400: Bad text/);
  assert.deepEqual([await echo(), server.count('initialize')], ['hi', 1]);
});

for (const [type, write] of [
  [JSON_TYPE, JSON.stringify],
  [STREAM_TYPE, event],
]) {
  test(`an error with no id, alone in ${type['content-type']}, is the call's reply`, async (t) => {
    const first = ({ message, response }) =>
      message.method === 'tools/call' && response.writeHead(200, type).end(write(rpcError(null, -32700, 'Unreadable')));
    const { echo, transport } = await agentFor(t, (await serveQuirk(t, { first })).url);
    await assert.rejects(echo(), { code: -32700, message: /Unreadable/ });
    assert.deepEqual(
      (await transport.calls()).map(({ failure, error }) => [failure, error.code]),
      [['protocol-error', -32700]],
    );
  });
}
