import fc from 'fast-check';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isRank, ranksForMove } from '../../../src/model/records/rank-keys.ts';
import { byRank, priorities, rankForPriority } from '../../../src/model/records/ranking.ts';
import { editReview, mergeReview } from '../../../src/model/records/review.ts';

const flagged = (id, rank, more) => ({ id, rank, rating: 'bad', server: 's', toolName: 't', createdAt: 0, ...more });

test('any series of moves gives the order asked for, and changes one rank unless two tie', () => {
  const moves = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 40 });
  const property = fc.property(fc.array(fc.nat(9), { minLength: 1, maxLength: 8 }), moves, (given, steps) => {
    const records = given.map((priority, index) => flagged(`r${index}`, rankForPriority(priority))).sort(byRank);
    for (const [from, to] of steps) {
      const hadTies = new Set(records.map(({ rank }) => rank)).size < records.length;
      const [moved] = records.splice(from % records.length, 1);
      const index = to % (records.length + 1);
      const ranks = ranksForMove(moved.id, index, records);
      records.splice(index, 0, moved);
      for (const record of records) record.rank = ranks.get(record.id) ?? record.rank;
      assert.deepEqual(records.toSorted(byRank), records);
      assert.ok(records.every(({ rank }) => isRank(rank)));
      if (!hadTies) assert.deepEqual([...ranks.keys()], [moved.id]);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test('priorities count from 1 for each tool on each server, and skip what is not flagged', () => {
  const records = [
    flagged('a', 'a2'),
    flagged('b', 'a1'),
    flagged('good', 'a0', { rating: 'good' }),
    flagged('c', 'a3', { server: 'other' }),
    flagged('d', 'a4', { toolName: 'other' }),
  ];
  assert.deepEqual(Object.fromEntries(priorities(records)), { b: 1, a: 2, c: 1, d: 1 });
});

const blank = { rating: null, comment: '', rank: 'a0', changedAt: { rating: 0, comment: 0, rank: 0 } };

test('two browsers that edit one review agree after each has synced, whatever their clocks say', () => {
  const edit = fc.record(
    { rating: fc.constantFrom('good', 'bad', null), comment: fc.string(), rank: fc.constantFrom('a1', 'a2') },
    { requiredKeys: [] },
  );
  const edits = fc.array(fc.tuple(edit, fc.nat(5)));
  const apply = (steps) => steps.reduce((review, [change, now]) => editReview(review, change, now), blank);
  const property = fc.property(edits, edits, (ofA, ofB) => {
    const [a, b] = [apply(ofA), apply(ofB)];
    const file = mergeReview(b, a);
    assert.deepEqual(mergeReview(a, file), file);
    assert.equal(mergeReview(file, file), file);
    for (const field of ['rating', 'comment', 'rank']) {
      assert.equal(file[field], (b.changedAt[field] > a.changedAt[field] ? b : a)[field]);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});

test('an edit beats what it replaces, even when that came from a clock that is ahead', () => {
  const fromFuture = editReview(blank, { comment: 'old' }, 9000);
  assert.equal(mergeReview(editReview(fromFuture, { comment: 'new' }, 10), fromFuture).comment, 'new');
});
