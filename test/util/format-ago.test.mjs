import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatAgo } from '../../src/util/format-ago.ts';

test('an age is rounded down to its largest unit, and a clock that went back gives "just now"', () => {
  const ages = [-9000, 4999, 12_900, 59_999, 60_000, 3_599_999, 3_600_000, 86_400_000, 200_000_000];
  assert.equal(
    ages.map(formatAgo).join(', '),
    'just now, just now, 12 s ago, 59 s ago, 1 min ago, 59 min ago, 1 h ago, 1 day ago, 2 days ago',
  );
});
