import { StreamableHTTPClientTransport as Http2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as Stdio2 } from '@modelcontextprotocol/client/stdio';
import { StdioClientTransport as Stdio1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as Http1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { eventually } from '../../support/cli.mjs';
import { connect, stdioConfig, textOf } from '../../support/connection.mjs';
import { NOTE, QUESTIONS } from '../../support/servers/features.mjs';
import { serveSdk1, serveSse } from '../../support/servers/sdk1.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';

const OLDER = '2025-11-25';
const NEWER = '2026-07-28';

const direct = (serve) => async (t) => ({ url: (await serve(t)).url });
const hosted = (serve) => async (t) => ({ hosted: hostServer({ url: (await serve(t)).url }) });
const hostedStdio = (kind) => () => ({ hosted: hostServer(stdioConfig('stdio.mjs', kind)) });
const overStdio = (Transport, kind) => () => ({ transport: () => new Transport(stdioConfig('stdio.mjs', kind)) });
const overHttp = (Transport, serve) => async (t) => {
  const { url } = await serve(t);
  return { transport: () => new Transport(new URL(url)) };
};
const serveModernOnly = (t) => serveSdk2(t, { modernOnly: true });

const ROUTES = [
  ['a 1.x server by URL', OLDER, direct(serveSdk1)],
  ['a 2.x server by URL', NEWER, direct(serveSdk2)],
  ['a server of only 2026-07-28 by URL', NEWER, direct(serveModernOnly)],
  ['an HTTP+SSE server by URL', OLDER, direct(serveSse)],
  ['a hosted 1.x HTTP server', OLDER, hosted(serveSdk1)],
  ['a hosted HTTP server of only 2026-07-28', NEWER, hosted(serveModernOnly)],
  ['a hosted HTTP+SSE server', OLDER, hosted(serveSse)],
  ['a hosted 1.x stdio server', OLDER, hostedStdio('sdk1')],
  ['a hosted stdio server of only 2026-07-28', NEWER, hostedStdio('modern-only')],
  ["a 1.x server over a host's 1.x HTTP transport", OLDER, overHttp(Http1, serveSdk1)],
  ["a 1.x server over a host's 2.x HTTP transport", OLDER, overHttp(Http2, serveSdk1)],
  ["a 2.x server over a host's 2.x HTTP transport", NEWER, overHttp(Http2, serveModernOnly)],
  ["a 2.x server over a host's 1.x stdio transport", NEWER, overStdio(Stdio1, 'sdk2')],
  ["a 1.x server over a host's 2.x stdio transport", OLDER, overStdio(Stdio2, 'sdk1')],
];

const ANSWERS = {
  form: { action: 'accept', content: { name: 'Ada' } },
  url: { action: 'accept' },
  sampling: { role: 'assistant', model: 'by-hand', content: { type: 'text', text: 'Hi' } },
  roots: { roots: [{ uri: 'file:///project' }] },
};

describe('every feature works with', { concurrency: 3 }, () => {
  for (const [route, revision, makeTarget] of ROUTES) {
    test(route, { concurrency: 1 }, async (t) => {
      let answer;
      const { connection, call, notifications, traffic, losses } = await connect(t, await makeTarget(t), {
        onRequest: (question) => answer(question),
      });
      const received = (method) => notifications.filter((entry) => entry.method === `notifications/${method}`);
      const toolNames = async () => (await connection.list('tools')).items.map(({ name }) => name);

      await t.test('lists, calls and reads', async () => {
        assert.equal(connection.info.protocolVersion, revision);
        assert.ok((await toolNames()).includes('echo'));
        assert.equal(textOf(await call('echo', { word: 'größe 🙂' })), '{"word":"größe 🙂"}');
        assert.equal((await connection.request('resources/read', { uri: NOTE })).contents[0].text, 'A note');
        assert.deepEqual(await connection.list('prompts'), { items: [], faults: [] });
      });

      await t.test('ping', async () => assert.ok((await connection.ping()) > 0));

      await t.test('progress, the last report included', async () => {
        const reports = [];
        await call('slow', { steps: 3, everyMs: 1 }, { onProgress: (report) => reports.push(report) });
        assert.deepEqual(
          reports,
          [1, 2, 3].map((progress) => ({ progress, total: 3 })),
        );
      });

      await t.test('cancelling reaches the server', async () => {
        const waits = async () => JSON.parse(textOf(await call('waits')));
        const controller = new AbortController();
        const outcome = call('wait', {}, { signal: controller.signal });
        await eventually(async () => assert.equal((await waits()).started, 1));
        controller.abort();
        assert.deepEqual(await outcome, { status: 'cancelled' });
        await eventually(async () => assert.equal((await waits()).cancelled, 1));
      });

      await t.test('log messages', async () => {
        await call('log');
        await eventually(() => assert.equal(received('message')[0].params.data, 'a log line'));
        assert.ok(traffic.some(({ message }) => message?.method === 'notifications/message'));
      });

      await t.test('list changes', async () => {
        // An older server drops the notice until our background stream has reached it.
        await eventually(async () => {
          await call('add_tool');
          assert.ok(received('tools/list_changed').length);
        });
        assert.ok((await toolNames()).includes('added'));
      });

      await t.test('resource updates, until the last follower leaves', async () => {
        const touch = async () => {
          const before = received('resources/updated').length;
          await call('touch');
          await connection.ping();
          return received('resources/updated').length - before;
        };
        const [first, second] = [await connection.subscribeResource(NOTE), await connection.subscribeResource(NOTE)];
        await first();
        await touch();
        await eventually(() => assert.equal(received('resources/updated')[0].params.uri, NOTE));
        await second();
        await eventually(async () => assert.equal(await touch(), 0));
      });

      for (const [kind, { method, params }] of Object.entries(QUESTIONS)) {
        await t.test(`a ${kind} question`, async () => {
          const questions = [];
          const reports = [];
          answer = async (question) => (questions.push(question), ANSWERS[kind]);
          const outcome = await call('ask', { kind }, { onProgress: (report) => reports.push(report) });
          assert.deepEqual(JSON.parse(textOf(outcome)), ANSWERS[kind]);
          assert.deepEqual(
            questions.map((asked) => [asked.method, asked.params.message]),
            [[method, params?.message]],
          );
          assert.deepEqual(reports, []);
        });
      }

      await t.test('closing is no loss, and later calls say that it is closed', async () => {
        await connection.close();
        assert.equal((await call('echo')).failure, 'connection-lost');
        assert.deepEqual(losses, []);
      });
    });
  }
});
