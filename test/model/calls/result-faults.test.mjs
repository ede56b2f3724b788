import { Client } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connect } from '../../support/connection.mjs';
import { rawReplies } from '../../support/servers/raw.mjs';

const text = { type: 'text', text: 'hi' };
const link = { type: 'resource_link', uri: 'a:b', name: 'b' };
const BLOCKS = [
  ...['hi', null, { text: 'hi' }, { type: 'video' }, { type: 'constructor' }, text, { type: 'text', text: 42 }],
  ...[{ data: 'aGk=' }, { data: '!', mimeType: 'a/b' }, { data: 'aGk', mimeType: 'a/b' }].map((rest) => ({
    type: 'image',
    ...rest,
  })),
  ...[null, { priority: 2 }, { priority: 0.5, audience: ['user'] }, { audience: ['all'] }].map((annotations) => ({
    ...text,
    annotations,
  })),
  ...['2026-01-01T10:00:00', '2026-01-01T10:00:00+01:00'].map((lastModified) => ({
    ...text,
    annotations: { lastModified },
  })),
  ...[{}, { text: 'hi' }, { blob: 'aGk=' }, { text: 'hi', mimeType: null }].map((rest) => ({
    type: 'resource',
    resource: { uri: 'a:b', ...rest },
  })),
  ...[{}, { name: undefined }, { size: '1' }, { description: null }, { icons: [{}] }, { unknown: 1 }].map((rest) => ({
    ...link,
    ...rest,
  })),
];
const RESULTS = [
  ...BLOCKS.map((block) => ({ content: [block] })),
  ...[[1], null, 1, {}].map((structuredContent) => ({ content: [], structuredContent })),
  ...[{ isError: 'yes' }, { isError: null }, { isError: true }, { _meta: null }, { resultType: undefined }].map(
    (rest) => ({ content: [text], ...rest }),
  ),
  ...[{}, { content: null }, { content: ['hi'], isError: true }],
];

function rawTransport(revision) {
  const transport = {
    start: async () => {},
    close: async () => {},
    async send(message) {
      for (const reply of rawReplies(JSON.stringify(message), { revision }))
        setImmediate(() => transport.onmessage(JSON.parse(reply)));
    },
  };
  return transport;
}

for (const revision of ['2025-11-25', '2026-07-28']) {
  test(`on ${revision}, a result is invalid-output just when every SDK rejects it, and is kept`, async (t) => {
    const isModern = revision >= '2026';
    const me = { name: 'test', version: '0' };
    const clients = isModern
      ? [new Client(me, { versionNegotiation: { mode: 'auto' } })]
      : [new Client(me), new OlderClient(me)];
    for (const client of clients) await client.connect(rawTransport(revision));
    const { call } = await connect(t, { transport: () => rawTransport(revision) });
    for (const given of RESULTS) {
      const result = JSON.stringify({ ...(isModern && { resultType: 'complete' }), ...given });
      const input = { texts: [`{"jsonrpc":"2.0","id":$ID,"result":${result}}`] };
      // The SDKs drop some replies in silence, and would wait a minute for another.
      const [params, options] = [{ name: 'reply', arguments: input }, { timeout: 3000 }];
      const verdicts = await Promise.allSettled(
        clients.map((client) =>
          client instanceof OlderClient
            ? client.callTool(params, undefined, options)
            : client.callTool(params, options),
        ),
      );
      const outcome = await call('reply', input);
      assert.equal(
        outcome.failure === 'invalid-output',
        verdicts.every(({ status }) => status === 'rejected'),
        result,
      );
      assert.equal(JSON.stringify(outcome.result), result);
    }
  });
}
