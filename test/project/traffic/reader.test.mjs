import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildCall } from '../../../src/model/calls/call.ts';
import { NodeFiles } from '../../../src/node/node-files.ts';
import { formatEntry, MAX_LINE_BYTES } from '../../../src/project/traffic/format.ts';
import { TrafficReader } from '../../../src/project/traffic/reader.ts';
import { inRepo, tempFolder } from '../../support/cli.mjs';

const LOG = '.mcp-inspector/traffic/s1.jsonl';
const STARTED = Date.now() - 120_000;
const HEADER = formatEntry({ type: 'session', session: { clientName: 'editor', server: 'shop', startedAt: STARTED } });
const END = formatEntry({ type: 'end', endedAt: STARTED + 5000 });

function callLine(id, status = 'completed', text = 'ok') {
  const end = status === 'running' ? { status } : { status, result: { content: [{ type: 'text', text }] } };
  return formatEntry({ type: 'call', call: { id, toolName: 'sum', input: '{}', startedAt: STARTED + 1 }, end });
}

/** A real folder with one log. `used` lists what the reader asked of the files, beyond listing them. */
function project(text, methods = ['read', 'stat', 'readBytes']) {
  const root = tempFolder({ [LOG]: text });
  // The reader uses `read` only with a host's own object, which decodes as it likes.
  const real = Object.assign(new NodeFiles(root), { read: async (path) => readFileSync(join(root, path), 'utf8') });
  const used = [];
  const files = { list: (path) => real.list(path) };
  for (const method of methods) {
    files[method] = (path, ...rest) => (used.push([method, ...rest]), real[method](path, ...rest));
  }
  const file = join(root, LOG);
  const touch = (time) => utimesSync(file, new Date(time), new Date(time));
  return { files, file, used, touch, reader: new TrafficReader(files), append: (more) => appendFileSync(file, more) };
}

async function poll(reader) {
  const batches = [];
  await reader.poll(async (batch) => void batches.push(batch));
  const calls = batches.flatMap((batch) => batch.calls);
  return {
    batches,
    calls,
    states: calls.map(({ start, end }) => `${start.id} ${end.failure ?? end.status}`),
    faults: batches.flatMap((batch) => batch.faults),
    session: batches.findLast((batch) => batch.session)?.session,
    saved: JSON.parse(JSON.stringify(batches.at(-1)?.positions ?? null)),
  };
}

test('a version 1 log opens, with every digit', async () => {
  const { reader } = project(readFileSync(inRepo('test/fixtures/formats/traffic-v1.jsonl')));
  const { session, calls, states, faults } = await poll(reader);
  const startedAt = Date.parse('2026-01-05T10:00:00.000Z');
  const endedAt = startedAt + 9000;
  assert.deepEqual(session, { id: 's1', clientName: 'editor', server: 'shop', startedAt, endedAt, seenAt: endedAt });
  assert.deepEqual([states, faults], [['c1 completed', 'c2 protocol-error', 'c3 cancelled'], []]);
  const { call, body } = buildCall(calls[0].start, calls[0].end);
  assert.deepEqual(
    [call.sessionId, call.server, call.toolName, call.annotations, call.startedAt, call.durationMs],
    ['s1', 'shop', 'get_order', { readOnlyHint: true }, startedAt + 1000, 12],
  );
  assert.equal(body.input, '{"id":9007199254740993}');
  assert.equal(body.result, '{"content":[{"type":"text","text":"Café"}],"structuredContent":{"id":9007199254740993}}');
  assert.deepEqual(calls[1].end.error, { code: -32602, message: 'No order', data: { field: 'id' } });
});

test('only what is new is read, also after a restart, and a finished log is left alone', async () => {
  const first = HEADER + callLine('a', 'running');
  const { reader, files, used, append } = project(first);
  const { states, saved, session } = await poll(reader);
  assert.deepEqual([states, session.endedAt], [['a running'], null]);
  assert.deepEqual((await poll(reader)).batches, []);

  const rest = callLine('a') + END;
  append(rest);
  used.length = 0;
  const restarted = new TrafficReader(files, saved);
  assert.deepEqual((await poll(restarted)).states, ['a completed']);
  assert.deepEqual((await poll(restarted)).batches, []);
  assert.deepEqual(used, [['stat'], ['readBytes', first.length, rest.length]]);
});

test('a batch that was not stored comes again, and overlapping polls repeat nothing', async () => {
  const { reader } = project(HEADER + callLine('a'));
  await assert.rejects(
    reader.poll(() => Promise.reject(new Error('Storage is full'))),
    /Storage is full/,
  );
  const [one, two] = await Promise.all([poll(reader), poll(reader)]);
  assert.deepEqual([one.states, two.states], [['a completed'], []]);
});

for (const methods of [['read', 'stat', 'readBytes'], ['read', 'stat'], ['read']]) {
  test(`a line torn inside a character waits for its end, with ${methods.join(', ')}`, async () => {
    const line = Buffer.from(callLine('b', 'completed', '日本'));
    const cut = line.indexOf('本') + 1;
    const { reader, append } = project(HEADER + callLine('a'), methods);
    append(line.subarray(0, cut));
    const torn = await poll(reader);
    assert.deepEqual([torn.states, torn.faults, torn.session.endedAt], [['a completed'], [], null]);
    append(line.subarray(cut));
    const { calls, faults } = await poll(reader);
    assert.deepEqual([calls.map(({ end }) => end.result.content[0].text), faults], [['日本'], []]);
  });
}

test('a long log comes in bounded batches, and a large line comes whole', async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => callLine(`c${index}`));
  lines[2500] = callLine('large', 'completed', 'é'.repeat(2_000_000));
  const { batches, calls, faults } = await poll(project(HEADER + lines.join('') + END).reader);
  assert.deepEqual([calls.length, faults], [5000, []]);
  assert.equal(calls.find(({ start }) => start.id === 'large').end.result.content[0].text.length, 2_000_000);
  assert.ok(batches.every((batch) => batch.calls.length <= 500));
});

test('a line over the limit is skipped', async () => {
  const { reader, append } = project(HEADER);
  append(Buffer.alloc(MAX_LINE_BYTES + 10, 'x'));
  append(`\n${callLine('a')}`);
  const { states, faults } = await poll(reader);
  assert.deepEqual(states, ['a completed']);
  assert.deepEqual(faults, [`Line 2 of ${LOG} was skipped. It is over the limit of 100.0 MB.`]);
});

test('a bad line is named and the rest is kept, even when it is the first', async () => {
  const lines = ['{"type":"sess\n', callLine('a'), '{"type":"call","id":"b"}\n\n{"type":"later"}\n', callLine('c')];
  const { states, faults, session } = await poll(project(lines.join('')).reader);
  assert.deepEqual([states, session.server], [['a completed', 'c completed'], 'unknown']);
  assert.match(faults.join('\n'), /^Line 1 of .*s1.jsonl .* not JSON.\nLine 3 .* toolName must be .* missing.$/);
});

test('a newer version and an unreadable log are each reported once, and hide no other log', async () => {
  const { reader, file, append } = project(HEADER.replace('"version":1', '"version":2') + callLine('new'));
  mkdirSync(file.replace('s1.', 's2.'));
  writeFileSync(join(file.replace('s1.', 's2.'), 'entry'), '');
  writeFileSync(file.replace('s1.', 's3.'), HEADER + callLine('a') + END);
  const { states, faults } = await poll(reader);
  assert.deepEqual(states, ['a completed']);
  assert.match(
    faults.sort().join('\n'),
    /^\S+s1.jsonl was not read: it has version 2.*\nCannot read \S+s2.jsonl: EISDIR.*$/,
  );
  append(callLine('newer'));
  assert.deepEqual((await poll(reader)).batches, []);
});

test('a removed log closes its session and is forgotten', async () => {
  const { reader, file } = project(HEADER + callLine('a', 'running'));
  await poll(reader);
  rmSync(file);
  const { states, session, saved } = await poll(reader);
  assert.deepEqual([states, session.endedAt, saved], [['a connection-lost'], session.seenAt, {}]);
});

test('a silent tap is closed within 20 s, and reopens when it was only suspended', async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() });
  const { reader, touch, append } = project(HEADER + callLine('a', 'running'));
  touch(Date.now());
  await poll(reader);
  t.mock.timers.tick(60_000);
  touch(Date.now());
  const idle = await poll(reader);
  assert.deepEqual([idle.states, idle.session.endedAt], [[], null]);

  t.mock.timers.tick(17_000);
  const crashed = await poll(reader);
  assert.deepEqual([crashed.states, crashed.session.endedAt], [['a connection-lost'], idle.session.seenAt]);
  assert.deepEqual((await poll(reader)).batches, []);

  t.mock.timers.tick(8 * 3_600_000);
  append(callLine('a'));
  touch(Date.now());
  const woken = await poll(reader);
  assert.deepEqual([woken.states, woken.session.endedAt], [['a completed'], null]);
});

test('a tap that crashed long ago is closed at first sight, and seldom looked at again', async () => {
  const { reader, touch, used } = project(HEADER + callLine('a', 'running'));
  touch(Date.now() - 3_600_000);
  const { states, session } = await poll(reader);
  assert.deepEqual([states, session.endedAt], [['a connection-lost'], session.seenAt]);
  used.length = 0;
  assert.deepEqual([(await poll(reader)).batches, used], [[], []]);
});

test("a heartbeat counts although the folder's clock is behind", async () => {
  const { reader, touch } = project(HEADER);
  touch(Date.now() - 64_000);
  await poll(reader);
  touch(Date.now() - 60_000);
  assert.equal((await poll(reader)).session.endedAt, null);
  assert.deepEqual((await poll(reader)).batches, []);
});

/** The calls of one poll, in the order they came. `meanwhile` runs after each batch, with how many came so far. */
async function statesOf(reader, meanwhile = () => {}) {
  const states = [];
  await reader.poll(async ({ calls }) => {
    states.push(...calls.map(({ start, end }) => `${start.id} ${end.status}`));
    meanwhile(states.length);
  });
  return states;
}

const slowCalls = (count) =>
  Array.from({ length: count }, (_, index) => callLine(`c${index + 1}`, 'running') + callLine(`c${index}`)).join('');

test('old logs are read newest first, and a log that starts meanwhile goes before them', async () => {
  const { reader, file } = project(HEADER + callLine('live'));
  const old = Array.from({ length: 200 }, (_, index) => `old${index}`);
  for (const [age, name] of old.entries()) {
    writeFileSync(file.replace('s1.', `${name}.`), HEADER + callLine(name) + END);
    utimesSync(file.replace('s1.', `${name}.`), 1000 - age, 1000 - age);
  }
  const states = await statesOf(reader, (count) => {
    if (count === 10) writeFileSync(file.replace('s1.', 'z.'), HEADER + callLine('later'));
  });
  assert.ok(states.indexOf('later completed') < 15);
  assert.deepEqual(
    states.filter((state) => state !== 'later completed'),
    ['live', ...old].map((id) => `${id} completed`),
  );
});

test("a live call does not wait for another session's long log", async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() });
  const { reader, append, file } = project(HEADER);
  await poll(reader);
  writeFileSync(file.replace('s1.', 'a.'), HEADER + slowCalls(20_000) + END);
  let isMade = false;
  const states = await statesOf(reader, (count) => {
    t.mock.timers.tick(300);
    if (count < 2000 || isMade) return;
    append(callLine('live'));
    isMade = true;
  });
  assert.ok(states.includes('live completed') && states.indexOf('live completed') < 6000);
});

test("a long log's newest calls come early, and never turn back into running ones", async () => {
  const { reader, append } = project(HEADER + slowCalls(20_000));
  let isMade = false;
  const states = await statesOf(reader, (count) => {
    if (count < 2000 || isMade) return;
    append(callLine('live'));
    isMade = true;
  });
  assert.ok(states.indexOf('c19999 completed') < 1000);
  assert.ok(states.includes('live completed') && states.indexOf('live completed') < 6000);
  const last = new Map(states.map((state) => state.split(' ')));
  const ended = states.filter((state) => state.endsWith('completed'));
  assert.deepEqual(
    [...last].filter(([, status]) => status !== 'completed'),
    [['c20000', 'running']],
  );
  assert.equal(ended.length, 20_001);
  assert.deepEqual((await poll(reader)).calls, []);
});
