import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseJson } from '../../../src/util/json/json.ts';
import { CallTracker } from '../../../src/transport/wire/call-tracker.ts';

function deepFreeze(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** Messages are frozen, so a tracker that changed one would throw. */
function watch() {
  const seen = { who: [], started: [], ended: [], time: 1000 };
  const tracker = new CallTracker(
    {
      identified: (who) => seen.who.push(who),
      started: (call) => seen.started.push(call),
      ended: (call, outcome, durationMs) => seen.ended.push({ ...call, ...outcome, durationMs }),
    },
    () => seen.time,
  );
  const client = (message) => tracker.fromClient(deepFreeze(message));
  const server = (message) => tracker.fromServer(deepFreeze(message));
  return { seen, tracker, client, server };
}

const call = (id, name, more = {}) => ({ id, method: 'tools/call', params: { name, ...more } });
const done = (id, text = 'ok') => ({ id, result: { content: [{ type: 'text', text }] } });
const endings = ({ ended }) => ended.map(({ toolName, status, failure }) => [toolName, failure ?? status]);

test('names come from the handshake', () => {
  const { seen, client, server } = watch();
  client({ id: 0, method: 'initialize', params: { clientInfo: { name: 'editor' } } });
  server({ id: 0, result: { serverInfo: { name: 'shop' } } });
  assert.deepEqual(seen.who, [{ clientName: 'editor' }, { clientName: 'editor', serverName: 'shop' }]);
});

test('on 2026-07-28 names come from the envelopes, once', () => {
  const { seen, client, server } = watch();
  for (const id of [1, 2]) {
    client(call(id, 'sum', { _meta: { 'io.modelcontextprotocol/clientInfo': { name: 'editor' } } }));
    server({ id, result: { content: [], _meta: { 'io.modelcontextprotocol/serverInfo': { name: 'shop' } } } });
  }
  assert.deepEqual(seen.who, [{ clientName: 'editor' }, { clientName: 'editor', serverName: 'shop' }]);
});

test('a call keeps the annotations that its tool had, from any page', () => {
  const { seen, client, server } = watch();
  const list = (id, tools) => {
    client({ id, method: 'tools/list' });
    server({ id, result: { tools } });
  };
  list(1, [null, { name: 'read', annotations: { readOnlyHint: true } }]);
  list(2, [{ name: '__proto__', annotations: { destructiveHint: true } }]);
  client([call(3, 'read'), call(4, '__proto__')]);
  list(5, [{ name: 'read' }]);
  client(call(6, 'read'));
  assert.deepEqual(
    seen.started.map(({ annotations }) => annotations),
    [{ readOnlyHint: true }, { destructiveHint: true }, undefined],
  );
});

test("the server's requests, and answers to them, do not touch a call with the same id", () => {
  const { seen, tracker, client, server } = watch();
  client([call(1, 'number'), call('1', 'string')]);
  server({ id: 1, method: 'roots/list' });
  server({ method: 'notifications/cancelled', params: { requestId: 1 } });
  client({ id: 1, result: { roots: [] } });
  tracker.sendFailed({ id: 1, result: {} }, new Error('The answer was lost'));
  assert.deepEqual(seen.ended, []);
  server([{ id: '1', error: { code: -32602, message: 'No' } }, done(1)]);
  assert.deepEqual(endings(seen), [
    ['string', 'protocol-error'],
    ['number', 'completed'],
  ]);
});

test('retries after input_required are one call', () => {
  const { seen, client, server } = watch();
  client([call(1, 'buy'), call(2, 'buy')]);
  server({ id: 1, result: { resultType: 'input_required', requestState: 'first' } });
  server({ id: 2, result: { resultType: 'input_required', inputRequests: { sure: {} } } });
  client([call(3, 'buy', { inputResponses: { sure: {} } }), call(4, 'buy', { requestState: 'first' })]);
  seen.time += 250;
  server([done(4), done(3)]);
  assert.equal(seen.started.length, 2);
  assert.deepEqual(
    seen.ended.map(({ id, durationMs }) => [id, durationMs]),
    seen.started.map(({ id }) => [id, 250]),
  );
});

test('every call ends exactly once, however it ends', () => {
  const { seen, tracker, client, server } = watch();
  client(['notified', 'aborted', 'refused', 'unsent', 'open'].map((name, id) => call(id, name)));
  client({ method: 'notifications/cancelled', params: { requestId: 0 } });
  server(done(0));
  tracker.cancelled(call(1, 'aborted'));
  tracker.sendFailed(call(2, 'refused'), Object.assign(new Error('nope'), { code: 422 }));
  tracker.sendFailed(call(3, 'unsent'), new TypeError('fetch failed'));
  tracker.closed('Gone');
  tracker.closed();
  server(done(4));
  assert.deepEqual(endings(seen), [
    ['notified', 'cancelled'],
    ['aborted', 'cancelled'],
    ['refused', 'protocol-error'],
    ['unsent', 'connection-lost'],
    ['open', 'connection-lost'],
  ]);
  assert.equal(seen.ended[4].error.message, 'Gone');
});

test('big integers keep their digits', () => {
  const { seen, client } = watch();
  client(parseJson('{"id":1,"method":"tools/call","params":{"name":"get","arguments":{"id":9007199254740993}}}'));
  assert.equal(seen.started[0].input, '{"id":9007199254740993}');
});
