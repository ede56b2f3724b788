import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parseJson, stringifyJson } from '../../../src/util/json/json.ts';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { MAX_JSON_DEPTH, MAX_MESSAGE_BYTES } from '../../../src/transport/wire/limits.ts';
import { listAll } from '../../../src/transport/connection/listing.ts';
import { eventually } from '../../support/cli.mjs';
import { connect, stdioConfig, textOf } from '../../support/connection.mjs';
import { serveHttp } from '../../support/servers/http.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';

const SECRET = 'CANARY-42';
const headers = { 'X-Key': SECRET };

const direct = (stream) => async (t, options) => ({ url: (await serveRaw(t, { ...options, stream })).url, headers });
const hosted = (stream) => async (t, options) => ({ hosted: hostServer(await direct(stream)(t, options)) });
const stdio = (_t, options = {}) => ({
  hosted: hostServer({ ...stdioConfig('raw-stdio.mjs', JSON.stringify(options)), env: { KEY: SECRET } }),
});

const HTTP = {
  'JSON by URL': direct(false),
  'events by URL': direct(true),
  'hosted JSON': hosted(false),
  'hosted events': hosted(true),
};
const CARRIERS = { ...HTTP, stdio };

const envelope = (rest) => `{"jsonrpc":"2.0","id":$ID,${rest}}`;
const resultOf = (result) => envelope(`"result":${JSON.stringify(result)}`);

const MALFORMED = {
  'neither result nor error': ['{"jsonrpc":"2.0","id":$ID}', /neither a result nor an error/],
  'a null result': [envelope('"result":null'), /result is not an object/],
  'an error that is a string': [envelope('"error":"broke"'), /not a JSON-RPC error object/],
  'an error with no id': ['{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Unreadable"}}', /Unreadable/],
  'JSON that is cut short': [
    '{"jsonrpc":"2.0","id":$ID,"result":{"content":[',
    /^The server's reply is not valid JSON.*"content":\[/,
  ],
  'NaN, with the id last': ['{"result":{"mean":NaN},"jsonrpc":"2.0","id":$ID}', /^The server.*NaN/],
};

for (const revision of ['2025-11-25', '2026-07-28']) {
  describe(`replies on ${revision}`, { concurrency: 3 }, () => {
    for (const [carrier, makeTarget] of Object.entries(CARRIERS)) {
      test(carrier, { concurrency: 1 }, async (t) => {
        const { connection, call, traffic, losses } = await connect(t, await makeTarget(t, { revision }));
        const opening = revision >= '2026' ? '"result":{"resultType":"complete",' : '"result":{';
        const reply = (text, tool) =>
          connection.callTool({ name: 'reply', ...tool }, { texts: [text.replace('"result":{', opening)] });
        const typed = (result) => ({ ...(revision >= '2026' && { resultType: 'complete' }), ...result });
        assert.equal(connection.info.protocolVersion, revision);

        for (const [name, [text, message]] of Object.entries(MALFORMED)) {
          await t.test(`${name} fails the call, and not the next`, async () => {
            const { failure, error } = await reply(text);
            assert.equal(failure, 'protocol-error');
            assert.match(error.message, message);
            assert.equal((await call('mirror')).status, 'completed');
          });
        }

        await t.test('a sloppy envelope still delivers its result', async () => {
          for (const start of ['"id":$ID', '"jsonrpc":"2.0","id":"$ID"', '"jsonrpc":"2.0","id":$ID,"error":null']) {
            const { status, result } = await reply(`{${start},"result":{"content":[]}}`);
            assert.deepEqual([status, result], ['completed', typed({ content: [] })]);
          }
        });

        await t.test('what the SDK would reject or strip is kept', async () => {
          const content = [
            { type: 'hologram', depth: 3 },
            { type: 'image', mimeType: 'image/png', data: '!!' },
          ];
          for (const [sent, expected] of [
            [{ content, extra: 1 }, 'invalid-output'],
            [{ content: [], structuredContent: { total: 4 }, extra: 1 }, undefined],
          ]) {
            const { failure, result, resultText } = await reply(resultOf(sent));
            assert.deepEqual([failure, result, resultText], [expected, typed(sent), JSON.stringify(typed(sent))]);
          }
        });

        await t.test('errors keep their code and data', async () => {
          const error = { code: -32602, message: 'No such city', data: { city: 'Atlantis' } };
          assert.deepEqual((await reply(envelope(`"error":${JSON.stringify(error)}`))).error, error);
          assert.equal((await reply(resultOf({ content: [], isError: true }))).failure, 'tool-error');
        });

        await t.test("output that breaks the outputSchema is kept, and is the server's fault", async () => {
          const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
          const sent = { content: [], structuredContent: { total: 'four' } };
          const { failure, error, result } = await reply(resultOf(sent), { outputSchema });
          assert.deepEqual([failure, result], ['invalid-output', typed(sent)]);
          assert.match(error.message, /^The server's output.*\nstructuredContent\/total: /);
        });

        await t.test('big integers keep their digits both ways', async () => {
          const json = '{"id":9007199254740993}';
          assert.ok(textOf(await call('mirror', parseJson(json))).includes(json));
          const { result } = await reply(envelope(`"result":{"content":[],"structuredContent":${json}}`));
          assert.equal(stringifyJson(result.structuredContent), json);
        });

        await t.test('JSON past the depth limit is cut, so that it can be stored', async () => {
          const deep = '['.repeat(20_000) + ']'.repeat(20_000);
          const outcome = await reply(envelope(`"result":{"content":[],"structuredContent":${deep}}`));
          assert.equal(outcome.failure, 'invalid-output');
          assert.ok(outcome.error.message.includes(`${MAX_JSON_DEPTH} levels`));
          assert.deepEqual(structuredClone(outcome).result.content, []);
        });

        await t.test('a secret that the server quotes in an error is hidden', async () => {
          const quote = `Bad key ${SECRET}`;
          const outcomes = [
            await reply(envelope(`"error":{"code":1,"message":"${quote}","data":["${quote}"]}`)),
            await reply(resultOf({ isError: true, content: [{ type: 'text', text: quote }] })),
            await reply(`{"jsonrpc":"2.0","id":$ID,"error":{"message":"${quote}`),
          ];
          for (const outcome of outcomes) assert.match(JSON.stringify(outcome), /Bad key \[hidden\]/);
          assert.doesNotMatch(stringifyJson([outcomes, traffic.filter(({ kind }) => kind !== 'sent')]), /CANARY/);
        });

        await t.test('5 MB of text', async () => assert.equal(textOf(await call('big', { bytes: 5e6 })).length, 5e6));

        assert.deepEqual(losses, []);
      });
    }
  });
}

describe('HTTP faults', () => {
  const FAULTS = {
    'HTTP 422': [['nope'], { status: 422, type: 'text/plain' }, 'protocol-error', /HTTP 422: nope/],
    'HTTP 500 that quotes a header': [[SECRET], { status: 500 }, 'protocol-error', /HTTP 500: \[hidden\]/],
    'HTTP 202': [[], { status: 202, type: 'text/plain' }, 'protocol-error', /HTTP 202 with no JSON-RPC reply/],
    'a web page': [['<h1>Hi</h1>'], { type: 'text/html' }, 'protocol-error', /no JSON-RPC reply.*<h1>Hi/],
    "another request's id": [['{"jsonrpc":"2.0","id":999,"result":{}}'], {}, 'protocol-error', /no JSON-RPC reply/],
    'a stream with no result': [[], { type: 'text/event-stream' }, 'connection-lost', /without a result/],
    'a stream that breaks': [
      [],
      { type: 'text/event-stream', cut: true },
      'connection-lost',
      /without a result|Cannot reach/,
    ],
    'a body that breaks': [['{"json'], { cut: true }, 'connection-lost', /broke off|Cannot reach/],
  };
  for (const carrier of ['JSON by URL', 'hosted JSON']) {
    for (const [name, [texts, http, failure, message]] of Object.entries(FAULTS)) {
      test(`${carrier}: ${name}`, async (t) => {
        const { call } = await connect(t, await HTTP[carrier](t));
        const outcome = await call('reply', { texts, http });
        assert.match(outcome.error.message, message);
        assert.equal(outcome.failure, failure);
        assert.equal((await call('mirror')).status, 'completed');
      });
    }
  }
});

describe('lists', () => {
  async function list(t, name) {
    const { connection } = await connect(t, await direct(false)(t, { list: name }));
    const { items, faults } = await connection.list('tools');
    return { items, faults, names: items.map((tool) => tool.name) };
  }

  test('an empty cursor is a cursor', async (t) =>
    assert.deepEqual((await list(t, 'empty-cursor')).names, ['a', 'b', 'c']));

  test('a server that means "no more" by an empty cursor is listed once', async (t) => {
    const { names, faults } = await list(t, 'empty-cursor-as-end');
    assert.deepEqual([names, faults], [['a'], []]);
  });

  test('an endless list stops at the page limit', async () => {
    const { items, faults } = await listAll('tools', async ({ cursor = '0' }) => ({
      tools: [{ name: cursor }],
      nextCursor: String(+cursor + 1),
    }));
    assert.equal(items.length, 10_000);
    assert.match(faults.join(), /limit is 10000 pages/);
  });

  test('70 pages', async (t) => assert.equal(new Set((await list(t, '70-pages')).names).size, 70));

  test('a faulty tool hides no other', async (t) => {
    const { names, items, faults } = await list(t, 'faulty');
    assert.deepEqual(names, ['loose', 'empty', 'twin', 'twin', '__proto__']);
    assert.deepEqual(items[0].inputSchema.properties, { x: true });
    assert.match(faults.join(), /entry with no "name"/);
  });

  for (const [name, fault] of [
    ['stuck-cursor', /repeated the cursor/],
    ['numeric-cursor', /not a string/],
    ['broken-page', /no "tools" array/],
  ]) {
    test(`${name} keeps the pages before it`, async (t) => {
      const { names, faults } = await list(t, name);
      assert.deepEqual(names, ['a']);
      assert.match(faults.join(), fault);
    });
  }

  test('a broken first page is an invalid response', (t) =>
    assert.rejects(list(t, 'no-array'), { kind: 'invalid-response' }));
});

describe('stdout noise', () => {
  test('is logged as noise, without secrets', async (t) => {
    const noise = ['warming up', '{"level":"info"}', `{"id":1,"key":"${SECRET}"}`];
    const { traffic } = await connect(t, stdio(t, { noise }));
    const logged = traffic.filter(({ kind }) => kind === 'noise').map(({ text }) => text);
    assert.deepEqual(logged, [noise[0], noise[1], '{"id":1,"key":"[hidden]"}']);
  });

  test('in front of a reply, on its line, does not lose the reply', async (t) => {
    const { call, traffic } = await connect(t, stdio(t));
    assert.equal((await call('reply', { texts: [`working...${resultOf({ content: [] })}`] })).status, 'completed');
    assert.ok(traffic.some(({ kind, text }) => kind === 'noise' && text === 'working...'));
  });
});

describe('a message over the size limit', () => {
  const TOO_LARGE = /message over the limit/;

  test('ends a stdio connection', async (t) => {
    const { call, losses } = await connect(t, stdio(t));
    assert.match((await call('flood')).error.message, TOO_LARGE);
    await eventually(() => assert.match(losses[0], TOO_LARGE));
  });

  for (const [type, isHosted] of [
    ['application/json', false],
    ['text/event-stream', true],
  ]) {
    test(`is refused as ${type}`, async (t) => {
      const { url } = await serveHttp(t, (_request, response) => {
        const flood = (error) => error || response.write('x'.repeat(MAX_MESSAGE_BYTES / 100), flood);
        response.writeHead(200, { 'content-type': type }).write('data: ', flood);
      });
      await assert.rejects(connect(t, isHosted ? { hosted: hostServer({ url }) } : { url }), TOO_LARGE);
    });
  }
});
