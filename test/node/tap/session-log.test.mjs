import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tapLog } from '../../support/tap.mjs';

const MODERN = { _meta: { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' } };
const DONE = { content: [{ type: 'text', text: 'done' }] };

/** The calls logged for `[method, params, reply]` exchanges. A reply that is a string is a result's own text. */
async function logOf(...exchanges) {
  const log = tapLog();
  for (const [id, [method, params, reply]] of exchanges.entries()) {
    log.passed('client', `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    const rest = typeof reply === 'string' ? `"result":${reply}}` : JSON.stringify(reply).slice(1);
    log.passed('server', `{"jsonrpc":"2.0","id":${id},${rest}\n`);
  }
  await log.step({ kind: 'closed', reason: 'Closed.' });
  return log.calls();
}

const listed = [
  'tools/list',
  {},
  { result: { tools: [{ name: 'sum', outputSchema: { properties: { n: { type: 'number' } } } }] } },
];
const sum = (structuredContent) => ['tools/call', { name: 'sum' }, { result: { content: [], structuredContent } }];

test('output is checked against the listed outputSchema, and kept', async () => {
  const calls = await logOf(listed, sum({ n: 1 }), sum({ n: 'one' }), sum(undefined));
  assert.deepEqual(
    calls.map(({ failure }) => failure),
    [undefined, 'invalid-output', 'invalid-output'],
  );
  assert.match(calls[1].error.message, /structuredContent\/n/);
  assert.deepEqual(calls[1].result.structuredContent, { n: 'one' });
});

const older = ['tools/call', { name: 'sum', task: {} }, { result: { task: { taskId: 't', status: 'working' } } }];
const modern = [
  'tools/call',
  { name: 'sum', ...MODERN },
  { result: { resultType: 'task', taskId: 't', status: 'working' } },
];
const about = (method, reply) => [`tasks/${method}`, { taskId: 't' }, reply];
const state = (fields) => about('get', { result: { taskId: 't', ...fields } });
const working = state({ status: 'working' });

for (const [name, exchanges, ending, detail] of [
  [
    'its result on 2025-11-25',
    [older, working, state({ status: 'completed' }), about('result', { result: DONE })],
    'completed',
    /done/,
  ],
  [
    'its result, after a failed attempt to get it',
    [older, about('result', { error: { code: -32603, message: 'HTTP 504' } }), about('result', { result: DONE })],
    'completed',
    /done/,
  ],
  [
    'the result of its failure',
    [older, state({ status: 'failed' }), about('result', { result: { ...DONE, isError: true } })],
    'tool-error',
    /done/,
  ],
  [
    'its failure, when no result is fetched',
    [older, state({ status: 'failed', statusMessage: 'Disk full' })],
    'protocol-error',
    /Disk full/,
  ],
  [
    'its result as it was spelled, on 2026-07-28',
    [
      modern,
      working,
      about('get', '{"taskId":"t","status":"completed","result":{"content":[],"structuredContent":{"n":1.0}}}'),
    ],
    'completed',
    /"n":1\.0/,
  ],
  [
    'a result that breaks the outputSchema',
    [listed, modern, state({ status: 'completed', result: DONE })],
    'invalid-output',
    /no structuredContent/,
  ],
  [
    'its error',
    [modern, state({ status: 'failed', error: { code: 7, message: 'Disk full' } })],
    'protocol-error',
    /Disk full/,
  ],
  ['its cancellation', [modern, about('cancel', { result: {} })], 'cancelled', /^$/],
  [
    'a result that beat its cancellation',
    [modern, about('cancel', { result: {} }), state({ status: 'completed', result: DONE })],
    'completed',
    /done/,
  ],
  ['a lost connection, if it never ended', [modern, working], 'connection-lost', /Closed/],
]) {
  test(`a task is logged with ${name}`, async () => {
    const [{ status, failure, error, resultText }, ...others] = await logOf(...exchanges);
    assert.deepEqual([failure ?? status, others], [ending, []]);
    assert.match(error?.message ?? resultText ?? '', detail);
  });
}

test("a sign-in's tokens are hidden", async () => {
  const log = tapLog({ url: 'http://127.0.0.1/mcp' });
  log.passed('client', '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"sum"}}\n');
  log.step({ kind: 'tokens', tokens: ['CANARY-42'] });
  log.passed('server', '{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"Bad token CANARY-42"}}\n');
  assert.equal((await log.calls())[0].error.message, 'Bad token [hidden]');
});
