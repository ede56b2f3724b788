import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { event, serveQuirk, STREAM_TYPE } from '../../support/servers/quirky.mjs';

const SUBSCRIPTION = 'io.modelcontextprotocol/subscriptionId';

/** `plan` says what becomes of each `subscriptions/listen`: an HTTP status, or how its stream goes on. */
async function listening(t, plan) {
  function first({ message: { id, method, params }, response }) {
    if (method !== 'subscriptions/listen') return false;
    const step = plan.shift() ?? 'open';
    if (typeof step === 'number') return response.writeHead(step).end();
    const _meta = { [SUBSCRIPTION]: id };
    const acknowledged = {
      jsonrpc: '2.0',
      method: 'notifications/subscriptions/acknowledged',
      params: { notifications: params.notifications, _meta },
    };
    response.writeHead(200, STREAM_TYPE).write(event(acknowledged));
    if (step === 'graceful') response.end(event({ jsonrpc: '2.0', id, result: { resultType: 'complete', _meta } }));
    if (step === 'dropped') response.end();
    return true;
  }
  const { url, count } = await serveQuirk(t, {
    revision: '2026-07-28',
    capabilities: { tools: { listChanged: true } },
    first,
  });
  const live = await connect(t, { url });
  const notes = () =>
    live.traffic
      .filter(({ kind }) => kind === 'note')
      .map(({ text }) => text)
      .join('\n');
  return { ...live, notes, listens: () => count('subscriptions/listen') };
}

describe('the stream of change notices', { concurrency: true }, () => {
  test('stays closed when the server ends it gracefully', async (t) => {
    const { notes, listens, losses } = await listening(t, ['graceful']);
    await eventually(() => assert.match(notes(), /ended its change notices/));
    // A stream that was dropped later has been reopened twice, so ours would have been by now.
    const control = await listening(t, ['dropped', 'dropped']);
    await eventually(() => assert.equal(control.listens(), 3));
    assert.deepEqual([listens(), losses], [1, []]);
  });

  for (const plan of [
    [429, 503],
    ['dropped', 429],
  ]) {
    test(`backs off after ${plan.join(' and ')}, and the connection stays`, async (t) => {
      const { notes, listens, losses, notifications, call } = await listening(t, [...plan]);
      await eventually(() => assert.equal(notifications.at(-1)?.method, 'notifications/tools/list_changed'));
      assert.match(notes(), /again in 2 s\. The server answered HTTP \d+/);
      assert.deepEqual([listens(), losses, textOf(await call('echo', { text: 'hi' }))], [3, [], 'hi']);
    });
  }

  test('is given up, with a note, when the server refuses it for good', async (t) => {
    const { notes, losses } = await listening(t, ['dropped', 403]);
    await eventually(() => assert.match(notes(), /refuses change notices.*HTTP 403/));
    assert.deepEqual(losses, []);
  });
});
