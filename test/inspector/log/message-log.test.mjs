import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CallTraffic } from '../../../src/inspector/log/call-traffic.ts';
import { MessageLog } from '../../../src/inspector/log/message-log.ts';

test('a long entry is trimmed, with no part of a secret left at the cut', () => {
  const text = `${'x'.repeat(19_995)}CANARY-42${'y'.repeat(30_000)}`;
  const hide = (whole) => whole.replace('CANARY-42', '[hidden]');
  const entry = new MessageLog().add({ server: 's' }, { kind: 'stderr', text }, hide);
  assert.equal(entry.text.length, 20_000);
  assert.doesNotMatch(entry.text, /CAN/);
});

test("a call's traffic takes in its task, but not the server's own requests or text that could be another's", async () => {
  const traffic = new CallTraffic();
  const args = {};
  const owner = (kind, message) => traffic.callIdOf({ kind, message });
  const stderr = () => traffic.callIdOf({ kind: 'stderr', text: 'oops' });
  await traffic.during('a', args, async () => {
    assert.equal(owner('sent', { id: 1, method: 'tools/call', params: { arguments: args } }), 'a');
    assert.equal(owner('received', { id: 1, method: 'ping' }), undefined);
    assert.equal(owner('sent', { id: 1, result: {} }), undefined);
    assert.equal(owner('received', { id: '1', result: { task: { taskId: 't' } } }), 'a');
    assert.equal(owner('sent', { id: 2, method: 'tasks/result', params: { taskId: 't' } }), 'a');
    assert.equal(owner('sent', { method: 'notifications/cancelled', params: { requestId: 2 } }), 'a');
    assert.equal(stderr(), 'a');
    await traffic.during('b', {}, async () => assert.equal(stderr(), undefined));
  });
  assert.equal(stderr(), undefined);
});

test('a reply to a request from before an erasure is not logged, but one from before Clear is', () => {
  const log = new MessageLog();
  const add = (kind, message) => log.add({ server: 's' }, { kind, message });
  const titles = () => log.entries.map(({ title }) => title);
  add('sent', { id: 1, method: 'tools/call' });
  log.clear();
  add('received', { id: 1, result: {} });
  assert.deepEqual(titles(), ['result #1']);

  add('sent', { id: 2, method: 'tools/call' });
  add('sent', { id: 3, method: 'tools/call' });
  log.erase();
  add('received', { id: 2, result: { content: ['private'] } });
  // A new connection numbers its requests anew.
  add('sent', { id: 3, method: 'ping' });
  add('received', { id: 3, result: {} });
  assert.deepEqual(titles(), ['ping #3', 'result #3']);
});
