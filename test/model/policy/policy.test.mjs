import { Validator } from '@cfworker/json-schema';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fittingEntries, maySend, UNKNOWN } from '../../../src/model/policy/permission.ts';
import { NO_POLICY } from '../../../src/model/policy/policy.ts';
import { addEntry, readPolicy } from '../../../src/model/policy/policy-file.ts';

const schema = new Validator(JSON.parse(readFileSync('schemas/policy.schema.json', 'utf8')), '7');
const policyOf = (file) => readPolicy(JSON.stringify(file));
const callOf = (annotations, rest = {}) => ({
  server: { name: 'db', tools: [{ name: 'sql', annotations }], canBeScratch: true },
  tool: 'sql',
  input: { sql: 'select 1' },
  ...rest,
});
const senders = (policy, call) => ['person', 'agent', 'automatic'].filter((who) => maySend(policy, who, call)).join();
const ALL = 'person,agent,automatic';

test("hints count by the protocol's rule", () => {
  for (const [hints, expected] of [
    [{ readOnlyHint: true }, ALL],
    [{ destructiveHint: false }, 'person,agent'],
    [{ readOnlyHint: false }, ''],
    [{ idempotentHint: true }, ''],
    [{ readOnlyHint: 'true', destructiveHint: 'false' }, ''],
    [{ readOnlyHint: true, destructiveHint: true }, ''],
    [undefined, ''],
    [null, ''],
  ])
    assert.equal(senders(NO_POLICY, callOf(hints)), expected, JSON.stringify(hints));
});

test('the most dangerous word counts: of a name listed twice, of a record, and of a tool that is not listed', () => {
  const safe = callOf({ readOnlyHint: true });
  const twice = { ...safe.server, tools: [...safe.server.tools, { name: 'sql' }] };
  assert.equal(senders(NO_POLICY, { ...safe, server: twice }), '');
  assert.equal(senders(NO_POLICY, { ...safe, recorded: { destructiveHint: true } }), '');
  assert.equal(senders(NO_POLICY, { ...safe, tool: 'other' }), '');
});

test('each key of the policy lifts only what it says', () => {
  const rule = { server: 'db', tool: 'sql' };
  const call = callOf({ destructiveHint: true });
  assert.equal(senders(policyOf({ readOnly: [rule] }), call), ALL);
  assert.equal(senders(policyOf({ allow: [rule] }), call), 'agent');
  assert.equal(senders(policyOf({ scratch: { db: {} } }), call), ALL);
  const remote = { ...call, server: { ...call.server, canBeScratch: false } };
  assert.equal(senders(policyOf({ scratch: { db: {} } }), remote), '');
  const others = [
    { ...rule, server: 'prod' },
    { ...rule, tool: 'sq' },
  ];
  assert.equal(senders(policyOf({ readOnly: others, allow: others, scratch: { prod: {} } }), call), '');
  assert.equal(senders(NO_POLICY, { ...call, server: { ...call.server, name: 'constructor' } }), '');
});

test("a rule's input is the whole input, and only <any> covers a value that is not known yet", () => {
  const covers = (template, input) =>
    maySend(
      policyOf({ readOnly: [{ server: 'db', tool: 'sql', input: template }] }),
      'automatic',
      callOf({}, { input }),
    );
  assert.equal(covers({ sql: 'select 1' }, { sql: 'select 1' }), true);
  assert.equal(covers({ sql: 'select 1' }, { sql: 'select 1; drop table t' }), false);
  assert.equal(covers({ sql: 'select 1' }, { sql: 'select 1', commit: true }), false);
  assert.equal(covers({ limit: 1, sql: 'select 1' }, { sql: 'select 1', limit: 1 }), true);
  assert.equal(covers({}, { sql: 'drop table t' }), false);
  assert.equal(covers({ sql: '<any>' }, undefined), false);
  assert.equal(covers({ sql: 'select <any>' }, { sql: UNKNOWN }), false);
  assert.equal(covers({ sql: '<any>' }, { sql: UNKNOWN }), true);
});

test('each fitting entry lifts the refusal, and the one for an input covers no other', () => {
  const call = callOf(undefined, { input: { sql: '<any> ${x}' } });
  const entries = fittingEntries(NO_POLICY, 'agent', call);
  assert.deepEqual(
    entries.map(({ key }) => key),
    ['readOnly', 'readOnly', 'allow', 'allow', 'scratch'],
  );
  for (const entry of entries) {
    const text = addEntry(undefined, entry);
    assert.deepEqual(fittingEntries(readPolicy(text), 'agent', call), []);
    assert.ok(schema.validate(JSON.parse(text)).valid, text);
  }
  for (const narrow of [entries[0], entries[2]]) {
    for (const input of [{ sql: 'drop ${x}' }, {}])
      assert.equal(senders(readPolicy(addEntry('', narrow)), { ...call, input }), '');
  }
  // A tool that says that it writes is never offered as read-only for every input.
  const offered = fittingEntries(NO_POLICY, 'automatic', callOf({ readOnlyHint: false }));
  assert.deepEqual(offered, [
    { key: 'readOnly', server: 'db', tool: 'sql', input: { sql: 'select 1' } },
    { key: 'scratch', server: 'db' },
  ]);
});

test('adding an entry keeps comments, line ends and what was there', () => {
  const text =
    '// Ours\r\n{\r\n  "allow": [{ "server": "a", "tool": "b" }], // why\r\n  "scratch": { "m": { "fixture": "f" } },\r\n}\r\n';
  const added = [
    { key: 'allow', server: 'db', tool: 'sql' },
    { key: 'scratch', server: 'm' },
    { key: 'scratch', server: 'n' },
    { key: 'readOnly', server: 'db', tool: 'get' },
  ].reduce(addEntry, text);
  assert.match(added, /^\/\/ Ours\r\n[^]*\/\/ why\r\n/);
  assert.doesNotMatch(added, /[^\r]\n/);
  const { allow, scratch, readOnly } = readPolicy(added);
  assert.deepEqual(
    [allow.map(({ rule }) => rule.tool), readOnly.length, Object.fromEntries(scratch)],
    [['b', 'sql'], 1, { m: { fixture: 'f' }, n: { fixture: undefined } }],
  );
});

test('a faulty policy allows nothing, names the place, and is not written over', () => {
  const good = '"allow": [{"server": "db", "tool": "sql"}]';
  for (const [text, place] of [
    [`{${good}\n"scratch": {}}`, /Expected a comma \(line 2, column 1\)/],
    [`{${good}, "readonly": []}`, /readonly is not a known key/],
    [`{${good}, "readOnly": [{"server": "db"}]}`, /readOnly\[0\]\.tool must be/],
    [`{${good}, "readOnly": [{"server": "db", "tool": "sql", "inputs": {}}]}`, /readOnly\[0\]\.inputs is not/],
    [`{${good}, "readOnly": [{"server": "db", "tool": "sql", "input": null}]}`, /readOnly\[0\]\.input must be/],
    [`{${good}, "scratch": ["db"]}`, /scratch must be an object/],
    [`{${good}, "scratch": {"db": false}}`, /scratch\.db must be an object/],
    [`{${good}, "version": 2}`, /version is 2/],
    [`{${good}, ${good}}`, /"allow" is given twice/],
    ...['../x', '/etc', 'C:\\\\x', '.'].map((path) => [
      `{"scratch": {"db": {"fixture": "${path}"}}}`,
      /scratch\.db\.fixture must be a path inside/,
    ]),
  ]) {
    const policy = readPolicy(text);
    assert.match(policy.fault, place);
    assert.match(policy.fault, /^\.mcp-inspector\/policy\.json allows nothing/);
    assert.equal(senders(policy, callOf()), '');
    assert.throws(() => addEntry(text, { key: 'scratch', server: 'db' }), place);
  }
});
