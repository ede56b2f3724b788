import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deadlines } from '../../../src/transport/connection/deadline.ts';
import { eventually } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { NOTE, QUESTIONS } from '../../support/servers/features.mjs';
import { serveSdk1 } from '../../support/servers/sdk1.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';

const TIMEOUT_MS = 3000;

describe('waiting', { concurrency: true }, () => {
  for (const [line, serve] of Object.entries({ '1.x': serveSdk1, '2.x': serveSdk2 })) {
    const open = async (t, hooks) => connect(t, { url: (await serve(t)).url }, hooks);

    test(`${line}: silence is a timeout, and spoils no later call`, async (t) => {
      const { call } = await open(t);
      const { failure, error } = await call('wait', {}, { timeoutMs: 100 });
      assert.deepEqual([failure, error.message], ['timeout', 'The server did not answer within 0.1 s.']);
      assert.equal(textOf(await call('echo')), '{}');
    });

    test(`${line}: progress keeps a call alive past its timeout`, async (t) => {
      const { call } = await open(t);
      assert.equal(
        textOf(await call('slow', { steps: 40, everyMs: TIMEOUT_MS / 30 }, { timeoutMs: TIMEOUT_MS })),
        'done',
      );
    });

    test(`${line}: the deadline waits for the user`, async (t) => {
      const { call } = await open(t, { onRequest: () => sleep(TIMEOUT_MS + 500, { action: 'decline' }) });
      assert.equal(textOf(await call('ask', { kind: 'form' }, { timeoutMs: TIMEOUT_MS })), '{"action":"decline"}');
    });

    test(`${line}: closing withdraws an open question`, async (t) => {
      let question;
      const onRequest = (asked) => ((question = asked), new Promise(() => {}));
      const { connection, call } = await open(t, { onRequest });
      const outcome = call('ask', { kind: 'form' });
      await eventually(() => assert.ok(question));
      await connection.close();
      assert.equal((await outcome).failure, 'connection-lost');
      assert.ok(question.signal.aborted);
    });

    test(`${line}: a withdrawn question no longer holds the deadlines`, async (t) => {
      const controller = new AbortController();
      const { call } = await open(t, { onRequest: () => new Promise(() => controller.abort()) });
      assert.equal((await call('ask', { kind: 'form' }, { signal: controller.signal })).status, 'cancelled');
      assert.equal((await call('wait', {}, { timeoutMs: 100 })).failure, 'timeout');
    });

    test(`${line}: with nobody to ask, a question fails its call`, async (t) => {
      assert.equal((await (await open(t)).call('ask', { kind: 'form' })).status, 'failed');
    });
  }

  test('a URL-required error offers its URL, and the call is not sent again', async (t) => {
    const questions = [];
    const onRequest = async ({ method, params }) => (questions.push({ method, params }), { action: 'accept' });
    const { call, traffic } = await connect(t, { url: (await serveSdk1(t)).url }, { onRequest });
    assert.equal((await call('needs_url')).error.code, -32042);
    assert.deepEqual(questions, [QUESTIONS.url]);
    assert.equal(traffic.filter(({ message }) => message?.method === 'tools/call').length, 1);
  });

  test('notification streams that a proxy drops are opened again, and the gap is reported', async (t) => {
    const { url, dropConnections } = await serveSdk2(t);
    const { connection, call, notifications, losses } = await connect(t, { url });
    await connection.subscribeResource(NOTE);
    dropConnections();
    await eventually(() => assert.equal(notifications.length, 2));
    await call('touch');
    await eventually(() => assert.deepEqual(notifications[2].params.uri, NOTE));
    assert.deepEqual(losses, []);
  });
});

test('progress cannot stretch a wait past the overall limit', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const expiries = [];
  const deadline = new Deadlines().start(1000, (message) => expiries.push([Date.now(), message]));
  for (let report = 0; report < 1300; report++) {
    t.mock.timers.tick(500);
    deadline.restart();
  }
  assert.deepEqual(expiries, [[600_000, 'The server kept reporting progress but gave no result within 600 s.']]);
});
