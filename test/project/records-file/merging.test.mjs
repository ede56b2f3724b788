import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serializeRecordsFile } from '../../../src/project/records-file/document.ts';
import { parseRecordsFile } from '../../../src/project/records-file/format.ts';
import { newProject, Profile } from '../../support/synced-project.mjs';

const record = (id, toolName = 'sum', more = {}) => ({
  ...{ id, toolName, input: '{}', output: [{ type: 'text', text: `answer ${id}` }], rating: 'bad' },
  ...{ createdAt: `2026-01-0${id === 'base' ? 1 : 2}T00:00:00Z`, ...more },
});
const textOf = (records, more = {}) => {
  const groups = {};
  for (const one of records) (groups[one.toolName] ??= []).push(one);
  return serializeRecordsFile(parseRecordsFile(JSON.stringify({ version: 1, records: groups, ...more })));
};
const idsIn = ({ records }) => records.map(({ id }) => id).sort();

/** Merges two texts that grew from `base`, and says whether git could. */
function merge(project, base, ours, theirs, options = '') {
  for (const [command, text] of [
    ['checkout -qB ours', base],
    ['checkout -qB theirs', theirs],
    ['checkout -q ours', ours],
  ]) {
    project.git(command);
    project.write(text);
    project.git.commit();
  }
  return project.git.tries(`${options}merge -q --no-edit theirs`);
}

test('two branches that flag different calls nearly always merge, into strict JSON', () => {
  const project = newProject();
  const base = record('base');
  let clean = 0;
  for (let n = 0; n < 12; n++) {
    const [ours, theirs] = ['a', 'b'].map((side) => record(`${side}${n}`, n % 3 ? 'sum' : `tool_${side}${n}`));
    if (merge(project, textOf([base]), textOf([base, ours]), textOf([base, theirs]))) {
      clean++;
      assert.equal(Object.values(JSON.parse(project.text()).records).flat().length, 3);
    } else project.git('merge --abort');
  }
  assert.ok(clean >= 11, `${clean} of 12`);
});

for (const style of ['merge', 'diff3']) {
  test(`a conflict in the ${style} style says how to keep both sides, and both are kept`, async () => {
    const project = newProject();
    const commented = (comment, time) => record('base', 'sum', { comment, changedAt: { comment: time } });
    const base = textOf([record('base'), record('gone')]);
    const ours = textOf([commented('newer', '2026-03-01'), record('a', 'new')], { deleted: { gone: '2026-02-01' } });
    const theirs = textOf([commented('older', '2026-02-01'), record('gone'), record('b', 'new')]);
    assert.equal(merge(project, base, ours, theirs, `-c merge.conflictStyle=${style} `), false);
    assert.throws(() => parseRecordsFile(project.text()), /conflict markers.*Keep both sides/);
    await new Profile(project.root).fileSync.keepBothSides();
    const both = parseRecordsFile(project.text());
    assert.deepEqual(idsIn(both), ['a', 'b', 'base']);
    assert.equal(both.records.find(({ id }) => id === 'base').comment, 'newer');
    project.git.commit();
    await assert.rejects(new Profile(project.root).fileSync.keepBothSides(), /does not have two sides/);
  });
}

test('a key that a merge by hand repeats loses nothing', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((id) => JSON.stringify(record(id)));
  const markers = '"deleted":{"x":"2026-01-01"},"deleted":{"y":"2026-01-01"}';
  const file = parseRecordsFile(
    `{"version":1,"records":{"sum":[${a}],"sum":[${b}]},"records":{"sum":[${c}]},${markers}}`,
  );
  assert.deepEqual(
    [idsIn(file), [...file.deleted.keys()]],
    [
      ['a', 'b', 'c'],
      ['x', 'y'],
    ],
  );
  const runTogether = `{"version":1,"records":{"sum":[${a.slice(0, -1)},${b.slice(1)}]}}`;
  assert.throws(() => parseRecordsFile(runTogether), /records\.sum\[0\] has two ids/);
});
