import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { eventually } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { JSON_TYPE, rpcError, serveQuirk } from '../../support/servers/quirky.mjs';

const WAYS = { 'by URL': (url) => ({ url }), hosted: (url) => ({ hosted: hostServer({ url }) }) };

for (const [way, target] of Object.entries(WAYS)) {
  describe(`a stateless server, ${way}`, { concurrency: 3 }, () => {
    for (const revision of ['2025-11-25', '2026-07-28']) {
      test(`on ${revision} is lost when a call finds it stopped`, async (t) => {
        const { url, close } = await serveQuirk(t, { revision });
        const { call, losses } = await connect(t, target(url));
        close();
        assert.equal((await call('echo')).failure, 'connection-lost');
        await eventually(() => assert.match(losses.join('|'), /^Cannot reach [^|]+$/));
      });

      test(`on ${revision} is lost when it stops while idle, and the checks stay out of the log`, async (t) => {
        const { url, close, state } = await serveQuirk(t, { revision });
        const { traffic, losses } = await connect(t, target(url), { heartbeatMs: 20 });
        const [sent, logged] = [state.messages.length, traffic.length];
        await eventually(() => assert.ok(state.messages.length > sent + 1));
        assert.deepEqual([losses, traffic.length], [[], logged]);
        close();
        await eventually(() => assert.equal(losses.length, 1));
      });
    }

    test('is lost when its gateway says so, but not for one call that fails', async (t) => {
      let failing = /tools/;
      const first = ({ message, response }) =>
        failing.test(message.method) && response.writeHead(502).end('No upstream');
      const { url, count } = await serveQuirk(t, { first });
      const { call, connection, losses } = await connect(t, target(url));
      assert.equal((await call('echo')).refusedWith, 502);
      await eventually(() => assert.equal(count('ping'), 1));
      await connection.ping();
      assert.deepEqual(losses, []);
      failing = /./;
      await eventually(async () => (await call('echo'), assert.match(losses.join(), /HTTP 502: No upstream/)));
    });

    test('that takes no new request still finishes the call that it has', async (t) => {
      let finish;
      function first({ message, request, response, reply }) {
        if (finish) return request.socket.destroy();
        return (
          message.method === 'tools/call' &&
          (finish = () => response.writeHead(200, JSON_TYPE).end(JSON.stringify(reply)))
        );
      }
      const { url, count } = await serveQuirk(t, { first });
      const { call, losses } = await connect(t, target(url));
      const slow = call('echo', { text: 'kept' });
      await eventually(() => assert.ok(finish));
      await call('echo');
      await eventually(() => assert.ok(count('ping') > 1));
      finish();
      assert.equal(textOf(await slow), 'kept');
      await eventually(() => assert.equal(losses.length, 1));
    });
  });
}

for (const [name, status, id] of [
  ['an error', 200],
  ['HTTP 400', 400, null],
]) {
  test(`a probe that an older server refuses with ${name} is a note, not an error`, async (t) => {
    const first = ({ message, response }) =>
      message.method === 'server/discover' &&
      response
        .writeHead(status, JSON_TYPE)
        .end(JSON.stringify(rpcError(id === null ? id : message.id, -32601, 'Unknown')));
    const { traffic } = await connect(t, { url: (await serveQuirk(t, { first })).url });
    assert.deepEqual(
      traffic.filter(({ kind, message, isExpected }) => kind === 'error' || (message?.error && !isExpected)),
      [],
    );
    assert.ok(traffic.some(({ kind, text }) => kind === 'note' && /normal for one that speaks 2025-11-25/.test(text)));
  });
}
