import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { compareOutputs, comparing } from '../../../src/model/compare/compare.ts';
import { diffText } from '../../../src/model/compare/diff-text.ts';
import { wordDiff } from '../../../src/model/compare/words.ts';
import { finishNow } from '../../../src/util/work.ts';

const THEN = Date.parse('2026-03-01T10:00:00Z');
const NOW = Date.parse('2026-03-02T15:30:00Z');
const iso = (time) => new Date(time).toISOString();

const text = (...texts) => ({ content: texts.map((words) => ({ type: 'text', text: words })) });
const json = (data) => text(JSON.stringify(data));
const answer = (result, startedAt, call, error) => ({
  call: { status: 'completed', startedAt, durationMs: 20, ...call },
  body: { result: typeof result === 'string' ? result : JSON.stringify(result), error: JSON.stringify(error) },
});
const compare = (before, after, ignored) => finishNow(comparing(answer(before, THEN), answer(after, NOW), ignored));
const places = ({ differences }) => differences.map(({ kind, path }) => `${kind} ${path}`);

describe('what is a change', () => {
  const block = (extra) => ({ content: [{ type: 'text', text: 'x', ...extra }] });
  const image = (data, mimeType = 'image/png') => ({ content: [{ type: 'image', data, mimeType }] });
  const CASES = {
    'a number is respelt': [text('{"price":19.9}'), text('{"price":19.90}'), '~ $.price: 19.9 -> 19.90'],
    'a long id changes its last digit': [
      text('[9007199254740992]'),
      text('[9007199254740993]'),
      '~ $[0]: 9007199254740992 -> 9007199254740993',
    ],
    'keys are reordered': [
      text('{"2024":1,"2022":2}'),
      text('{"2022":2,"2024":1}'),
      '~ $ (order): 2024, 2022 -> 2022, 2024',
    ],
    'a repeated key goes': [text('{"a":2,"a":2}'), text('{"a":2}'), '- $.a: 2'],
    'text gains an escape': [text('["ü"]'), text('["\\u00fc"]'), '~ $[0]: "ü" -> "\\u00fc"'],
    'a number becomes a string': [json({ "it's": 1 }), json({ "it's": '1' }), `~ $['it\\'s']: 1 -> "1"`],
    'structured content is respelt': [
      '{"structuredContent":{"n":1}}',
      '{"structuredContent":{"n":1.0}}',
      '~ $.n: 1 -> 1.0',
    ],
    'structured content goes': [{ ...text('x'), structuredContent: {} }, text('x'), '- result $.structuredContent: {}'],
    mimeType: [image('AAAA'), image('AAAA', 'image/gif'), '~ result $.content[0].mimeType: "image/png" -> "image/gif"'],
    audience: [
      block({ annotations: { audience: ['user'] } }),
      block({ annotations: { audience: ['assistant'] } }),
      '~ result $.content[0].annotations.audience[0]: "user" -> "assistant"',
    ],
    _meta: [{ ...text('x'), _meta: { v: 1 } }, { ...text('x'), _meta: { v: 2 } }, '~ result $._meta.v: 1 -> 2'],
    'two blocks merge': [
      text('a', 'b'),
      text('a\nb'),
      '+ text, line 2: "b"\n- result $.content[1]: {"type":"text","text":"b"}',
    ],
    'a trailing space': [text('a\nb'), text('a \nb'), '~ text, line 1: "a" -> "a "'],
    'space inside a JSON string': [json(['a b']), json(['a  b']), '~ $[0]: "a b" -> "a  b"'],
    'an image of the same size': [
      image('AAAA'),
      image('AAAB'),
      '~ result $.content[0] (other bytes): [image: image/png, 3 B] -> [image: image/png, 3 B]',
    ],
    'items are sorted': [json([3, 1, 2]), json([1, 2, 3]), '~ $ (order): 0, 1, 2 -> 1, 2, 0'],
  };
  for (const [name, [before, after, diff]] of Object.entries(CASES)) {
    test(name, () => {
      const comparison = compare(before, after);
      assert.equal(comparison.change, 'changed');
      assert.equal(diffText(comparison), diff);
    });
  }

  test("JSON's white space is none, nor is the way the envelope is written", () => {
    assert.equal(compare(text('{"a":[1,2]}'), text('{\r\n\t"a": [1, 2]\n}\n')).change, 'same');
    const plain = '{"content":[{"type":"text","text":"ü"}],"_meta":{}}';
    assert.equal(
      compare(plain, '{"_meta": {}, "isError":false,"content":[{"type":"text","text":"\\u00fc"}]}').change,
      'same',
    );
  });

  test('the status and the error count', () => {
    const failure = (message, time) =>
      answer(undefined, time, { status: 'failed', failure: 'protocol-error' }, { message });
    const diff = (before, after) => diffText(finishNow(comparing(before, after)));
    assert.equal(diff(failure('a', THEN), failure('b', NOW)), '~ error $.message: "a" -> "b"');
    assert.match(
      diff(failure('a', THEN), answer(text('ok'), NOW)),
      /^~ status: Protocol error -> Completed\n- error: .*\n\+ result: .*ok/,
    );
  });

  test('data that is sent twice changes once, and a text that disagrees with it is seen', () => {
    const twice = (data, copy = data) => ({ ...text(JSON.stringify(copy, null, 2)), structuredContent: data });
    assert.deepEqual(places(compare(twice({ a: [{ n: 1 }] }), twice({ a: [{ n: 1 }, { n: 2 }] }))), ['added $.a[1]']);
    assert.deepEqual(places(compare(twice({ n: 1 }), twice({ n: 1 }, { n: 2 }))), ['changed $.n']);
    const wrapped = (data) => ({ ...json(data), structuredContent: { result: JSON.stringify(data) } });
    assert.deepEqual(places(compare(wrapped({ n: 1 }), wrapped({ n: 2 }))), ['changed $.n']);
  });

  test('JSON that is nested very deep is compared as text', () => {
    const deep = (value) => text('['.repeat(50_000) + value + ']'.repeat(50_000));
    assert.match(diffText(compare(deep(1), deep(2))), /\[1\].* -> .*\[2\]/);
  });

  test('any two values are the same only if they are equal', () => {
    const values = fc.array(fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.nat(2)), { maxLength: 6 });
    fc.assert(
      fc.property(values, values, (a, b) => {
        assert.equal(compare(json(a), text(JSON.stringify(a, null, 1))).change, 'same');
        assert.equal(compare(json(a), json(b)).change === 'same', JSON.stringify(a) === JSON.stringify(b));
      }),
    );
  });
});

describe('what is volatile', () => {
  const FORMS = {
    ISO: iso,
    'ISO with an offset': (time) => `${iso(time + 7_200_000).slice(0, 19)}+02:00`,
    'ISO with microseconds and no zone': (time) => `${iso(time).slice(0, 23).replace('T', ' ')}456`,
    seconds: (time) => time / 1000,
    'seconds with a fraction': (time) => time / 1000 + 0.25,
    milliseconds: (time) => time,
    'nanoseconds as a string': (time) => `${time}000000`,
    'a UUID in a URL': () => `https://example.test/${randomUUID()}?x=1`,
    'a key': () => ({ [randomUUID()]: 1 }),
  };
  for (const [name, form] of Object.entries(FORMS)) {
    test(name, () => {
      const { change, volatileTotal } = compare(json({ at: form(THEN) }), json({ at: form(NOW) }));
      assert.deepEqual([change, volatileTotal], ['volatile', 1]);
    });
  }

  const REAL = {
    'a due date': [iso(THEN + 86_400_000), iso(NOW + 86_400_000)],
    'a time that was wrong before': [iso(0), iso(NOW)],
    'a time that is now stale': [iso(THEN), iso(THEN + 1000)],
    'seconds that became milliseconds': [THEN / 1000, NOW],
    'a time that lost its zone': [iso(THEN), iso(NOW).slice(0, -1)],
    'a UUID that became null': [randomUUID(), null],
    'a word beside a UUID': [`made ${randomUUID()}`, `lost ${randomUUID()}`],
    'a duration': [12, 14],
  };
  for (const [name, [before, after]] of Object.entries(REAL)) {
    test(`not ${name}`, () =>
      assert.deepEqual(places(compare(json({ v: before }), json({ v: after }))), ['changed $.v']));
  }

  test('in text, the lines that only have new UUIDs and times are folded away from the one that changed', () => {
    const report = (time, open) =>
      text(`# Report\nMade ${iso(time)}, since ${iso(THEN)}.\nOpen: ${open}\nRef ${randomUUID()}`);
    assert.equal(compare(report(THEN, 3), report(NOW, 3)).change, 'volatile');
    assert.equal(
      diffText(compare(report(THEN, 3), report(NOW, 4))),
      '~ text, line 3: "Open: 3" -> "Open: 4"\n2 volatile differences: text, line 2, text, line 4',
    );
  });

  test("a difference's field, once ignored, is volatile in every item, and nothing else is", () => {
    const hits = (ms, n) => ({ ...json({ hits: [{ ms }, { ms: ms + 1 }], msTotal: n }), _meta: { trace: `t${ms}` } });
    const fields = [...new Set(compare(hits(1, 1), hits(2, 1)).differences.map(({ field }) => field))];
    assert.ok(fields.includes('result $._meta.trace'));
    const ignored = ['$.hits[*].ms', 'result $._meta.trace', '$.ms'];
    assert.equal(compare(hits(1, 1), hits(2, 1), ignored).change, 'volatile');
    assert.deepEqual(places(compare(hits(1, 1), hits(2, 2), ignored)), ['changed $.msTotal']);
  });

  test('a whole text or item cannot be ignored', () => {
    assert.equal(compare(text('a'), text('b')).differences[0].field, undefined);
    assert.equal(compare(json([1]), json([1, 2])).differences[0].field, undefined);
  });
});

describe('lists', () => {
  const issues = (ids, time, more) =>
    json({ issues: ids.map((id) => ({ uid: randomUUID(), id, at: iso(time), ...more?.(id) })) });
  const range = (length) => Array.from({ length }, (_, index) => index);

  test('one inserted item is one difference, though every item has a fresh UUID and time', () => {
    for (const at of [0, 250, 500]) {
      const comparison = compare(issues(range(500), THEN), issues(range(500).toSpliced(at, 0, 999), NOW));
      assert.deepEqual(places(comparison), [`added $.issues[${at}]`]);
      assert.equal(comparison.volatileTotal, 1000);
    }
  });

  test('also in a list so long that short hashes would collide', () => {
    const uuids = (length) => range(length).map(() => randomUUID());
    assert.equal(compare(json(uuids(80_000)), json(uuids(80_001))).total, 1);
  });

  test('among repeated items, and among lasting UUIDs', () => {
    assert.deepEqual(places(compare(json([0, 1, 0, 1, 0, 1]), json([7, 0, 1, 0, 1, 0, 1, 8]))), [
      'added $[0]',
      'added $[7]',
    ]);
    const ids = range(5).map(() => randomUUID());
    const comparison = compare(json(ids), json(ids.toSpliced(1, 0, randomUUID())));
    assert.deepEqual([places(comparison), comparison.volatileTotal], [['added $[1]'], 0]);
    assert.deepEqual(places(compare(json(ids.slice(0, 4)), json(ids.slice(1)))), ['removed $[0]', 'added $[3]']);
  });

  test('a page that shifts by one loses an item and gains one', () => {
    assert.deepEqual(places(compare(issues([1, 2, 3], THEN), issues([2, 3, 4], NOW))), [
      'removed $.issues[0]',
      'added $.issues[2]',
    ]);
  });

  test('items that all changed are still paired by their id', () => {
    const named = (state) => (id) => ({ title: `Issue ${id}`, state });
    assert.deepEqual(places(compare(issues([1, 2], THEN, named('a')), issues([0, 1, 2], NOW, named('b')))), [
      'added $.issues[0]',
      'changed $.issues[1].state',
      'changed $.issues[2].state',
    ]);
  });

  test('inserted lines are one difference', () => {
    assert.equal(diffText(compare(text('a\nb\nc'), text('a\nx\ny\nb\nc'))), '+ text, line 2: "x\\ny"');
  });

  test('a long diff is cut, and says how much is left', () => {
    const flags = (on) => json(range(2000).map((id) => ({ id, on })));
    const diff = diffText(compare(flags(true), flags(false)), 100);
    assert.match(diff, /^~ \$\[0\]\.on: true -> false\n(.*\n){3}… and 1,996 more$/);
  });

  test('a large comparison lets other tasks run, and can be stopped', async () => {
    const [before, after] = [answer(issues(range(20_000), THEN), THEN), answer(issues(range(20_001), NOW), NOW)];
    const stop = new AbortController();
    setTimeout(() => stop.abort());
    await assert.rejects(compareOutputs(before, after, [], stop.signal), { name: 'AbortError' });
  });
});

test('changed words are marked', () => {
  const marked = wordDiff('3 open issues', '4 open bugs').map((side) =>
    side.filter((piece) => piece.isChanged).map((piece) => piece.text),
  );
  assert.deepEqual(marked, [
    ['3', 'issues'],
    ['4', 'bugs'],
  ]);
});

describe("a server that sends a request's _meta back", () => {
  const ids = (n, more) => ({ 'mcp-inspector/callId': `call${n}`, progressToken: n, ...more });
  const echoing = (_meta) => ({ ...text('x'), _meta });

  test('has not changed, also where one caller sent no ids', () => {
    for (const [before, after] of [
      [echoing(ids(1)), echoing(ids(2))],
      [json({ request: ids(1) }), json({ request: ids(2) })],
      [echoing({ progressToken: 1 }), echoing(ids(2))],
      [echoing(ids(1)), echoing({})],
      [echoing(undefined), echoing(ids(2))],
    ])
      assert.equal(compare(before, after).change, 'volatile');
  });

  test('has changed if anything beside the ids has', () => {
    assert.deepEqual(places(compare(echoing(ids(1, { cost: 1 })), echoing(ids(2, { cost: 2 })))), [
      'changed $._meta.cost',
    ]);
    assert.deepEqual(places(compare(echoing(undefined), echoing(ids(2, { cost: 2 })))), ['added $._meta']);
    assert.equal(compare(json({ progressToken: 1 }), json({ progressToken: 2 })).change, 'changed');
  });
});
