import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { diffText } from '../../../src/model/compare/diff/diff-text.ts';
import { weigh } from '../../../src/model/compare/judge.ts';
import { Survey } from '../../../src/model/compare/survey.ts';
import { finishInSlices, finishNow } from '../../../src/util/work.ts';
import { answer, iso, json, NOW, seeded, text, THEN } from '../../support/answers.mjs';

/** As if two more runs had agreed with the newer answer. */
function confirmed(before, after, rules) {
  const survey = finishNow(Survey.of(before, after, rules));
  return finishNow(weigh(survey, { check: { runs: [survey.observation, survey.observation] } }));
}
const compare = (before, after, rules) => confirmed(answer(before, THEN), answer(after, NOW), rules);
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
    const diff = (before, after) => diffText(confirmed(before, after));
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
    assert.deepEqual(places(compare(wrapped({ n: 1 }), wrapped({ n: 2 }))), ['changed $.result.n']);
    for (const rule of ['$.result.n', '$.n'])
      assert.equal(compare(wrapped({ n: 1 }), wrapped({ n: 2 }), [rule]).change, 'volatile');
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

describe('the noise that needs no measuring', () => {
  const FORMS = {
    ISO: iso,
    'ISO with an offset': (time) => `${iso(time + 7_200_000).slice(0, 19)}+02:00`,
    'ISO with microseconds and no zone': (time) => `${iso(time).slice(0, 23).replace('T', ' ')}456`,
    seconds: (time) => time / 1000,
    'seconds with a fraction': (time) => time / 1000 + 0.25,
    milliseconds: (time) => time,
    'nanoseconds as a string': (time) => `${time}000000`,
    'a file name': (time) => `page-${iso(time).replace(/[:.]/g, '-')}.yml`,
    'an HTTP date': (time) => `date: ${new Date(time).toUTCString()}`,
    'American English': (time) =>
      `Checked ${new Date(time).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short' })}`,
    'long English': (time) =>
      new Date(time).toLocaleString('en-GB', { dateStyle: 'full', timeStyle: 'long', timeZone: 'UTC' }),
    'with slashes': (time) => new Date(time).toLocaleString('en-US'),
    German: (time) => new Date(time).toLocaleString('de-DE'),
    "JavaScript's": (time) => String(new Date(time)),
    "git's": (time) =>
      new Date(time).toUTCString().replace(/(\w+), (\d+) (\w+) (\d+) (\S+) GMT/, '$1 $3 $2 $5 $4 +0000'),
    "an access log's": (time) =>
      new Date(time).toUTCString().replace(/\w+, (\d+) (\w+) (\d+) (\S+) GMT/, '[$1/$2/$3:$4 +0000]'),
    compact: (time) => `backup_${iso(time).slice(0, 19).replace(/[-:]/g, '').replace('T', '_')}.zip`,
    'a day': (time) => iso(time).slice(0, 10),
    'a clock': (time) => `at ${iso(time).slice(11, 19)}`,
    'an id with the time in it': (time) => `req_${time}_a`,
    'a key': (time) => ({ [iso(time)]: 1 }),
    'an expiry': (time) => iso(time + 86_400_000),
    'a timing in text': (time) => `Done in ${time === THEN ? '3 ms' : '0.9ms'}`,
    'a timing by its key': (time) => ({ elapsed_seconds: time === THEN ? 0.004 : 0.0121 }),
    'a run folder': (time) =>
      time === THEN ? '/tmp/mcp-inspector-run-aB3dEf/a.txt' : '/var/x/mcp-inspector-run-zzzzzz/a.txt',
  };
  for (const [name, form] of Object.entries(FORMS)) {
    test(name, () => {
      const { change, volatileTotal } = compare(json({ at: form(THEN) }), json({ at: form(NOW) }));
      assert.deepEqual([change, volatileTotal], ['volatile', 1]);
    });
  }

  const REAL = {
    'an expiry that grew': [iso(THEN + 86_400_000), iso(NOW + 2 * 86_400_000)],
    'a due date': ['2026-04-01T00:00:00Z', '2026-04-02T00:00:00Z'],
    'the wrong weekday': [new Date(THEN).toUTCString(), new Date(NOW).toUTCString().replace('Mon', 'Tue')],
    'a timeout': ['timeout: 30s', 'timeout: 60s'],
    'another UUID': [randomUUID(), randomUUID()],
    'a time that was wrong before': [iso(0), iso(NOW)],
    'a time that is now stale': [iso(THEN), iso(THEN + 1000)],
    'seconds that became milliseconds': [THEN / 1000, NOW],
    'a time that lost its zone': [iso(THEN), iso(NOW).slice(0, -1)],
    'a UUID that became null': [randomUUID(), null],
    'a word beside a time': [`made ${iso(THEN)}`, `lost ${iso(NOW)}`],
    'a number with no unit': [12, 14],
  };
  for (const [name, [before, after]] of Object.entries(REAL)) {
    test(`not ${name}`, () =>
      assert.deepEqual(places(compare(json({ v: before }), json({ v: after }))), ['changed $.v']));
  }

  test("the project's folder, in a copy at another path", () => {
    const listing = (project, path) => ({ ...answer(text(`${path}/a.txt`), THEN), run: { project } });
    const before = listing('file:///home/ann/my%20shop', '/home/ann/my shop');
    assert.equal(confirmed(before, listing('file:///srv/ci/1', '/srv/ci/1')).change, 'volatile');
    assert.equal(confirmed(before, listing('file:///srv/ci/1', '/srv/ci/12')).change, 'changed');
    assert.equal(
      confirmed(listing(undefined, '/home/ann/shop'), listing('file:///srv/ci/1', '/srv/ci/1')).change,
      'unknown',
    );
  });

  test('a timing is neither longer than the call nor from its input', () => {
    const waited = (ms, input) => ({
      ...answer(text(`Waited ${ms} ms`), THEN),
      body: { input, result: JSON.stringify(text(`Waited ${ms} ms`)) },
    });
    assert.equal(confirmed(waited(10, '{"page":10}'), waited(11, '{"page":10}')).change, 'volatile');
    assert.equal(confirmed(waited(10, '{"delayMs":10}'), waited(11, '{"delayMs":10}')).change, 'changed');
    assert.equal(confirmed(waited(10, '{}'), waited(500, '{}')).change, 'changed');
  });

  test('in text, the noise is folded into one line that says how each is known', () => {
    const report = (time, open) => text(`# Report\nMade ${iso(time)}.\nOpen: ${open}\nTook ${time % 7} ms`);
    assert.equal(
      diffText(compare(report(THEN, 3), report(NOW, 4))),
      '~ text, line 3: "Open: 3" -> "Open: 4"\n' +
        'Noise in 2 places: text line 2 (a time of the run); text line 4 (a timing within the call)',
    );
  });
});

describe("the user's word", () => {
  const namesOf = (before, after) => [...new Set(compare(before, after).differences.flatMap(({ names }) => names))];

  test('a field, once ignored, is noise in every item, and nothing else is', () => {
    const hits = (n, total) => ({ ...json({ hits: [{ n }, { n: n + 5 }], nTotal: total }), _meta: { trace: `t${n}` } });
    assert.deepEqual(namesOf(hits(1, 1), hits(2, 1)), ['$.hits[*].n', 'result $._meta.trace']);
    const rules = ['$.hits[*].n', 'result $._meta.trace', '$.n'];
    assert.equal(compare(hits(1, 1), hits(2, 1), rules).change, 'volatile');
    assert.deepEqual(places(compare(hits(1, 1), hits(2, 2), rules)), ['changed $.nTotal']);
  });

  test('any difference can be ignored, and that hides no other', () => {
    for (const [before, after, other] of [
      [text('Served by east: 3 rows'), text('Served by west: 3 rows'), text('Served by west: 4 rows')],
      [text('a\nb'), text('a\nWarning 12\nb'), text('a\nError 12\nb')],
      [json([1, 2]), json([1, 2, 3]), json([1, 5])],
      [json([1, 2, 3]), json([3, 2, 1]), json([3, 2])],
      [json({ a: [1] }), json({ a: [null] }), json({ a: [2] })],
    ]) {
      const rules = namesOf(before, after);
      assert.deepEqual(
        [compare(before, after, rules).change, compare(before, other, rules).change],
        ['volatile', 'changed'],
      );
    }
  });

  test('a span holds in another call of the tool', () => {
    const rules = namesOf(text('7 rows from node east in cache'), text('7 rows from node west in cache'));
    assert.deepEqual(rules, ['text ~ rows from node <any> in cache']);
    assert.equal(
      compare(text('Hi\n90 rows from node north in cache'), text('Hi\n90 rows from node east in cache'), rules).change,
      'volatile',
    );
  });

  test('noise can be made to count', () => {
    const [before, after] = [json({ at: iso(THEN) }), json({ at: iso(NOW) })];
    assert.deepEqual(places(compare(before, after, [`!${compare(before, after).volatile[0].names[0]}`])), [
      'changed $.at',
    ]);
  });
});

describe('lists', () => {
  const issues = (ids, time, more) =>
    json({ issues: ids.map((id) => ({ seen: time + id, id, at: iso(time), ...more?.(id) })) });
  const range = (length) => Array.from({ length }, (_, index) => index);

  test('one inserted item is one difference, though every item has fresh times', () => {
    for (const at of [0, 250, 500]) {
      const comparison = compare(issues(range(500), THEN), issues(range(500).toSpliced(at, 0, 999), NOW));
      assert.deepEqual(places(comparison), [`added $.issues[${at}]`]);
      assert.equal(comparison.volatileTotal, 1000);
    }
  });

  test('also in a list so long that short hashes would collide', () => {
    const uuids = range(80_000).map(() => randomUUID());
    assert.equal(compare(json(uuids), json(uuids.toSpliced(9, 0, randomUUID()))).total, 1);
  });

  test('10,000 items that were shuffled, and one edit, are two differences', () => {
    const items = range(10_000).map((id) => ({ id, n: id % 7 }));
    const { differences, total } = compare(json(items), json(seeded(1).shuffled(items.with(42, { id: 42, n: 9 }))));
    assert.deepEqual([total, differences[0].kind, differences[1].after], [2, 'reordered', '9']);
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
    await assert.rejects(finishInSlices(Survey.of(before, after), stop.signal), { name: 'AbortError' });
  });
});

test('changed words are marked', () => {
  const [{ before, after, marks }] = compare(text('3 open issues'), text('4 open bugs now')).differences;
  assert.deepEqual(
    [before, after].map((side, n) => marks[n].map((span) => side.slice(...span))),
    [
      ['3', 'issues'],
      ['4', 'bugs now'],
    ],
  );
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
