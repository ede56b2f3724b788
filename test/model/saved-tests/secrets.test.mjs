import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fillExpectation, findMismatches } from '../../../src/model/saved-tests/expectations.ts';
import { proposeTest } from '../../../src/model/saved-tests/propose/proposal.ts';
import { ENV, fillValue } from '../../../src/model/saved-tests/references.ts';
import { safeSource } from '../../../src/model/saved-tests/secrets/safe-source.ts';
import { withoutSecrets } from '../../../src/model/saved-tests/secrets/without-secrets.ts';
import { parseTest, readTest, serializeTest } from '../../../src/model/saved-tests/test-format.ts';
import { variablesOf } from '../../../src/model/saved-tests/variables.ts';
import { tokensIn } from '../../../src/model/secrets/token-shapes.ts';
import { runInVm } from '../../../src/node/run-in-vm.ts';

// Put together here, so that no scanner takes this file for a leak.
const TAIL = 'Zx81Kq0PmN4vTt7RbY2cWd9LsE3uHj6GaF5o';
const STRIPE = `sk_live_${TAIL}`;
const PEM = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`).join(`\n${TAIL}\n${TAIL}==\n`);

const scrub = async (step, options = {}) =>
  readTest((await withoutSecrets({ steps: [{ tool: 't', ...step }] }, options)).test).steps[0];
const env = (name) => `\${env:MCP_TEST_${name}}`;

test('well-known keys are found whole, and ordinary text is not', () => {
  const prefixes = ['sk_live_', 'ghp_', 'github_pat_', 'xoxb-12-34-', 'sk-', 'sk-proj-', 'sk-ant-api03-', 'AIza'];
  const keys = [...prefixes.map((it) => it + TAIL), `AKIA${'Q7'.repeat(8)}`, `eyJ${TAIL}.eyJ${TAIL}.${TAIL}`, PEM];
  for (const key of keys) assert.deepEqual([...new Set(tokensIn(`It is ${key}. Keep it.`))], [key]);
  assert.deepEqual(tokensIn('postgres://app:s3cr3t@db/shop?access_token=abc12345&page_token=def67890'), [
    's3cr3t',
    'abc12345',
  ]);
  const plain = `npm_package_version hf_hub_download task-${TAIL} token: expired, max_tokens=100000 http://host:80/a@b eyJ${TAIL}`;
  assert.deepEqual(tokensIn(plain), []);
});

test('names mark inputs at any depth, and paging cursors are no secrets', async () => {
  const jwt = `eyJ${TAIL}.eyJ${TAIL}.${TAIL}`;
  const plain = {
    cursor: jwt,
    nextPageToken: 'CAES12',
    page_token: 'CAES13',
    NextToken: 'n1',
    max_tokens: 400,
    key: 'user:1',
    token: 'USDC',
  };
  assert.deepEqual((await scrub({ input: plain })).input, plain);
  const { input, answers } = await scrub({
    input: {
      users: [{ password: 'a1' }, { password: 'b2' }],
      headers: { Authorization: 'Bearer opaque' },
      body: '{"clientSecret":"inner"}',
      env: [{ name: 'API_KEY', value: 'listed' }],
    },
    answers: [{ action: 'accept', content: { passphrase: 'accept' } }],
  });
  assert.deepEqual(input, {
    users: [{ password: env('PASSWORD') }, { password: env('PASSWORD_2') }],
    headers: { Authorization: `Bearer ${env('AUTHORIZATION')}` },
    body: `{"clientSecret":"${env('BODY')}"}`,
    env: [{ name: 'API_KEY', value: env('VALUE') }],
  });
  assert.deepEqual(answers, [{ action: 'accept', content: { passphrase: env('PASSPHRASE') } }]);
});

test('a short password in an answer, and an input that comes back in base64, are not expected', async () => {
  const { expect } = await scrub({
    input: { password: 'hunter2-typed', pin: '4821' },
    expect: { like: { sent: `Basic ${btoa('ada:hunter2-typed')}`, seen: btoa('4821'), otp: 'k3x9', token: 'the' } },
  });
  assert.deepEqual(expect.like, { sent: 'Basic <any>', seen: '<any>', otp: '<any>', token: 'the' });
});

test('a schema marks inputs through references, choices and lists', async () => {
  const inputSchema = {
    properties: { hosts: { items: { $ref: '#/$defs/Host' } } },
    $defs: {
      Host: { properties: { word: { anyOf: [{ format: 'password' }, { type: 'null' }] }, more: { writeOnly: true } } },
    },
  };
  const step = {
    input: { hosts: [{ name: 'db', word: 'open sesame', more: { code: 4711 } }] },
    expect: { like: { said: 'Got open%20sesame', n: 4711, port: 47110 } },
  };
  assert.deepEqual(await scrub(step, { tools: [{ name: 't', inputSchema }] }), {
    tool: 't',
    input: { hosts: [{ name: 'db', word: env('WORD'), more: { code: env('CODE') } }] },
    expect: { like: { said: 'Got <any>', n: '<any>', port: 47110 } },
  });
});

test('a variable gives back the input that it stands for, and one that holds the secret is reused', async () => {
  const host = { find: async () => [], variables: async () => ({ MCP_TEST_MINE: 'a${b', MCP_TEST_NOTE: 'other' }) };
  const { input } = await scrub({ input: { password: 'a$${b', note: `$\${x} $${STRIPE}` } }, { host });
  assert.deepEqual(input, { password: env('MINE'), note: `$\${x} ${env('NOTE_2')}` });
  const scope = new Map([
    [`${ENV}MCP_TEST_MINE`, { result: 'a${b' }],
    [`${ENV}MCP_TEST_NOTE_2`, { result: `$${STRIPE}` }],
  ]);
  assert.deepEqual(fillValue(input, scope), { password: 'a${b', note: `\${x} $${STRIPE}` });
  const steps = [{ tool: 't', input: { a: env('NOTE') }, expect: { like: 'Got other' } }];
  assert.equal((await withoutSecrets({ version: 2, steps }, { host })).test.steps[0].expect.like, 'Got <any>');
  await assert.rejects(scrub({ input: { [STRIPE]: 1 } }), /steps\[0\]\.input has a secret as a key/);
});

test('every kind of expectation loses its secret, passes on another key, and still fails on the rest', async () => {
  const answer = (key, name) => {
    const data = { name, key, all: [key], by: { [key]: 1 } };
    return { text: `${name} (1+1) has ${key}`, data, structuredContent: data, isError: false, durationMs: 1 };
  };
  const { text, data } = answer(STRIPE, 'Ada');
  for (const written of [
    { like: data },
    { equals: text },
    { contains: text },
    { matches: `^Ada.*${STRIPE}$` },
    { structured: data },
    { at: { '$.name': 'Ada', '$.key': STRIPE, [`$.by.${STRIPE}`]: 1 } },
    { schema: { properties: { name: { const: 'Ada' }, key: { enum: [STRIPE] } } } },
    { like: '<any>', equals: text, contains: `has ${STRIPE}`, matches: 'has' },
  ]) {
    const { expect } = await scrub({ expect: written });
    assert.ok(!JSON.stringify(expect).includes(TAIL));
    const judge = (name) => findMismatches(fillExpectation(expect, new Map()), answer('fresh', name), runInVm);
    assert.deepEqual(await judge('Ada'), [], JSON.stringify(expect));
    assert.notDeepEqual(await judge('Bob'), [], JSON.stringify(expect));
  }
});

test('an edit keeps its layout and what the file held, and adds no secret', async () => {
  const was = '{\n  // Must be refused\n  "steps": [{ "tool": "t", "input": { "password": "wrong" } }]\n}';
  assert.deepEqual(await safeSource(was, was, {}), { text: was, notes: [] });
  const { text } = await safeSource(was.replace('"wrong"', `"wrong", "token": "t0ps3cret" /* ${STRIPE} */`), was, {});
  assert.match(
    text,
    /Must be refused[^]*"password": "wrong", "token": "\$\{env:MCP_TEST_TOKEN\}" \/\* \[hidden\] \*\//,
  );
  assert.deepEqual(variablesOf(parseTest(text).test), ['MCP_TEST_TOKEN']);
});

test('a proposal cuts no secret in half, and expects anything for what was hidden', () => {
  const propose = (input, text) => {
    const record = { server: 's', toolName: 't', input: JSON.stringify(input), output: [{ type: 'text', text }] };
    return proposeTest(
      [{ record: { ...record, status: 'completed', comment: '', createdAt: '2026-01-01', durationMs: 1 } }],
      undefined,
      [STRIPE],
    );
  };
  const { name, test: long } = propose(
    { a: 'x'.repeat(40), b: STRIPE },
    `${'word '.repeat(96)}${STRIPE}${' word'.repeat(25_000)}`,
  );
  assert.doesNotMatch(name + long.steps[0].expect.text, /sk_live/);
  assert.deepEqual(propose({}, '{"dsn":"db://app:[hidden]@db"}').test.steps[0].expect, {
    like: { dsn: 'db://app:<any>@db' },
  });
  assert.deepEqual(propose({}, '[hidden]').test.steps[0].expect, { text: '<any>' });
});

test('only version 2 reads variables, only MCP_TEST_*, and it is written only when needed', () => {
  const reading = (reference, version) => ({ version, steps: [{ tool: 't', input: { a: reference } }] });
  assert.throws(() => readTest(reading(env('A'), 1)), /needs "version": 2/);
  for (const reference of ['${env:HOME}', '${env:mcp_test_a}', '${env:MCP_TEST_A.length}']) {
    assert.throws(() => readTest(reading(reference, 2)), /only variables named MCP_TEST_\*/);
  }
  const versionFor = (test) => JSON.parse(serializeTest({ name: 'n', test: readTest(test) })).version;
  assert.equal(versionFor(reading(env('A'), 2)), 2);
  assert.equal(versionFor(reading(`$${env('A')}`, 2)), 1);
  // In version 1 this is the name of a result.
  const old = { steps: [{ tool: 't', as: 'env:MCP_TEST_A' }, ...reading(env('A')).steps] };
  assert.deepEqual(variablesOf(readTest(old)), []);
  assert.throws(() => readTest({ version: 2, ...old }), /as must not start with "env:"/);
});
