import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { diffText } from '../../../src/model/compare/diff/diff-text.ts';
import { answer, iso, json, observed, seeded, text, THEN, verdict } from '../../support/answers.mjs';
import { NOISY } from '../../support/noisy-answers.mjs';

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 12) }, (_, seed) => seed + 1);
const changeOf = async (...args) => (await verdict(...args)).change;

describe('a seeded tally', () => {
  const tally = { unchanged: [], bugs: [] };

  for (const [name, { serve, bugs }] of Object.entries(NOISY)) {
    test(`${name}: no false alarm and no missed bug`, async () => {
      for (const seed of SEEDS) {
        const chance = seeded(seed);
        const clean = (time) => serve(chance, time);
        for (const options of [{}, { controls: false }, { facts: { isRatedCode: false } }]) {
          const found = await verdict(clean, clean, options);
          assert.notEqual(found.change, 'changed', `Seed ${seed}, ${JSON.stringify(options)}\n${diffText(found)}`);
          tally.unchanged.push(found.change);
        }
        // The second time nobody sees the edit, as when a dependency has it.
        for (const [bug, facts] of bugs.flatMap((bug) => [[bug], [bug, { isRatedCode: true }]])) {
          const found = await verdict(clean, (time) => serve(chance, time, bug), { facts });
          assert.match(
            found.change,
            /changed|unknown/,
            `Seed ${seed}, ${bug}, ${JSON.stringify(facts)}\n${diffText(found)}`,
          );
          tally.bugs.push(found.change);
        }
      }
    });
  }

  test('at most 5% of each trial is unknown', (t) => {
    for (const [trial, changes] of Object.entries(tally)) {
      const unknown = changes.filter((change) => change === 'unknown').length;
      t.diagnostic(`${trial}: ${unknown} of ${changes.length} unknown`);
      assert.ok(changes.length > 300 && unknown <= changes.length / 20, `${trial}: ${unknown} of ${changes.length}`);
    }
  });
});

describe('evidence', () => {
  const { word } = seeded(7);
  const traced = (total) => () => json({ trace: `tr_${word(8)}`, total });
  const inTurn = (...values) => {
    let n = 0;
    return () => values[Math.min(n++, values.length - 1)];
  };

  test('a time that its call set, and that now stays from earlier in the run, is a change', async () => {
    const open = (time, updatedAt) => {
      const made = answer(json({ updatedAt: iso(updatedAt) }), time);
      return { ...made, run: { startedAt: time - 60_000 } };
    };
    const later = THEN + 3_600_000;
    const differences = (rated, rerun) => Object.keys(observed(open(THEN, rated), open(later, rerun)).sightings);
    assert.deepEqual(differences(THEN + 5, later - 30_000), ['result.content[0].text.updatedAt']);
    assert.deepEqual(differences(THEN + 5, later + 9), []);
    assert.deepEqual(differences(THEN - 400, later - 30_000), []);
  });

  test('known noise costs no further run, and a change costs two', async () => {
    const serve = traced(2);
    const [same, changed] = [await verdict(serve), await verdict(serve, traced(3))];
    assert.deepEqual([same.change, same.sent, changed.change, changed.sent], ['volatile', 0, 'changed', 2]);
    assert.match(
      diffText(changed),
      /^~ \$\.total: 2 -> 3\nNoise in 1 place: \$\.trace \(varies between control runs\)$/,
    );
  });

  test('what is first seen to vary after an edit is unknown, unless something else changed', async () => {
    const found = await verdict(traced(2), traced(2), { controls: false });
    assert.equal(found.change, 'unknown');
    assert.match(
      found.reason,
      /^The difference at \$\.trace varies between runs, but that was first seen after the code changed/,
    );
    assert.equal(await changeOf(traced(2), traced(3), { controls: false }), 'changed');
    assert.equal(await changeOf(() => json({ trace: 'tr_0f3a9c11', total: 2 }), traced(2)), 'unknown');
  });

  test('a change that further runs do not repeat is flaky', async () => {
    const found = await verdict(() => json({ n: 1 }), inTurn(json({ n: 2 }), json({ n: 1 })));
    assert.deepEqual(
      [found.change, found.reason],
      ['unknown', 'The difference at $.n is flaky: further runs of the same code did not agree.'],
    );
  });

  test("a list's length, a type and a section that comes and goes are never noise", async () => {
    for (const [a, b] of [
      [json([1]), json([1, 2])],
      [json({ a: 1 }), json({ a: null })],
      [text('Page'), text('Page\n### Console')],
    ]) {
      const serve = inTurn(a, a, b, b);
      assert.equal(await changeOf(serve), 'unknown');
    }
  });

  test("an id that an edit pinned has changed, as when it is the parent's hash", async () => {
    const parent = word(40);
    const commit = () => json({ hash: word(40) });
    const found = await verdict(commit, () => json({ hash: parent }));
    assert.match(diffText(found), /it was fresh on each run, and is now always the same/);
    const fresh = await verdict(commit, () => commit());
    assert.deepEqual([found.change, fresh.change, fresh.sent], ['changed', 'volatile', 1]);
  });

  test('with no run to be had, only what can be neither noise nor state has changed', async () => {
    const facts = { obstacle: 'It may write.' };
    const judge = (a, b, more) =>
      verdict(
        () => a,
        () => b,
        { controls: false, facts: { ...facts, ...more } },
      );
    const found = await judge(json({ n: 1 }), json({ n: 2 }));
    assert.deepEqual([found.change, found.sent], ['unknown', 0]);
    assert.equal(found.reason, 'The difference at $.n may be noise, or the effect of other calls. It may write.');
    assert.equal((await judge(json([1]), json([]))).change, 'changed');
    assert.equal((await judge(json([1]), json([]), { isReadOnly: false })).change, 'unknown');
    assert.equal((await judge(json([iso(THEN)]), json([iso(THEN)]), { isReadOnly: false })).change, 'same');
  });

  test('an answer that does not survive a restart is unknown, and the rest of it still counts', async () => {
    const lost = (result, call) =>
      [1, 2].map((n) => observed(answer(json({ items: 2, tax: 1 }), THEN), answer(result, THEN + n, call)));
    const judge = (runs, result) =>
      changeOf(
        () => json({ items: 2, tax: 1 }),
        () => result,
        { evidence: { mayNeedSetup: true, controls: runs && [{ runs, lacksSetup: true }] } },
      );
    const emptied = lost(json({ items: 0, tax: 1 }));
    assert.equal(await judge(emptied, json({ items: 0, tax: 1 })), 'unknown');
    assert.equal(await judge(emptied, json({ items: 0, tax: 2 })), 'changed');
    assert.equal(await judge(lost(text('No such cart'), { status: 'failed' }), text('Cart not found')), 'unknown');
    assert.equal(await judge(undefined, json({ items: 0, tax: 1 })), 'unknown');
  });

  test('a day that passed with the call, but by too little to tell, is unknown', async () => {
    assert.equal(await changeOf((time) => json({ due: iso(time + 30 * 86_400_000).slice(0, 10) })), 'unknown');
  });

  test('words of a set may come in any order, and an image may have other bytes', async () => {
    const { shuffled } = seeded(3);
    const tags = (last) => () => text(`Tags: ${shuffled(['red', 'green', 'blue', 'grey', last]).join(', ')}`);
    assert.deepEqual(
      [await changeOf(tags('pink')), await changeOf(tags('pink'), tags('teal'))].map((it) => it === 'volatile'),
      [true, false],
    );
    const shot = (mimeType) => () => ({ content: [{ type: 'image', mimeType, data: word(4000) }] });
    assert.deepEqual(
      [await changeOf(shot('image/png')), await changeOf(shot('image/png'), shot('image/gif'))],
      ['volatile', 'changed'],
    );
  });
});

describe('spellings and encodings', () => {
  const blob = (words) => ({
    content: [{ type: 'resource', resource: { uri: 'demo://1', mimeType: 'text/plain', blob: btoa(words) } }],
  });

  for (const locale of ['ko-KR', 'zh-TW', 'zh-CN', 'ja-JP']) {
    test(`a time of the run is noise as ${locale} writes it, and a due date is not`, async () => {
      const at = (time) => text(`Made ${new Date(time).toLocaleString(locale)}.`);
      assert.equal(await changeOf(at, at, { controls: false }), 'volatile');
      assert.equal(
        await changeOf(
          () => at(THEN + 9e8),
          () => at(THEN + 8e8),
        ),
        'changed',
      );
    });
  }

  test('in text that is sent as a blob, only what varies is noise', async () => {
    const made = (n) => (time) => blob(`Resource ${n} at ${iso(time)}`);
    assert.equal(await changeOf(made(1)), 'volatile');
    assert.equal(await changeOf(made(1), made(2)), 'changed');
  });
});
