import assert from 'node:assert/strict';
import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { NodeFiles } from '../../../src/node/node-files.ts';
import { parseRecordsFile } from '../../../src/project/records-file/format.ts';
import { inRepo } from '../../support/cli.mjs';
import { newProject, plainFiles, Profile } from '../../support/synced-project.mjs';
import { fillVersion1 } from '../../support/version-1-store.mjs';

const fixture = (name) => readFileSync(inRepo(`test/fixtures/formats/${name}`), 'utf8');
const inFile = (project) => project.records().map(({ id, comment }) => `${id} ${comment}`.trim());
const keptBy = async (profile) => (await profile.displaced()).records;
const answerOf = (record) => record.output[0].text;

/** Runs git, then lets the profiles sync twice, and fails if they write. */
async function outside(project, line, ...profiles) {
  if (typeof line === 'string') project.git(line);
  else line();
  const text = project.text();
  for (const profile of [...profiles, ...profiles]) await profile.sync();
  assert.equal(project.text(), text, `${line} was answered with a write`);
}

for (const [host, filesOf] of [
  ['with conditional writes', (root) => root],
  ['without them', plainFiles],
]) {
  const begin = async () => {
    const project = newProject();
    const me = new Profile(filesOf(project.root));
    await me.flag('a', 'first');
    await me.flag('b', 'second');
    project.git.commitRecords();
    return { project, me, git: project.git };
  };

  test(`${host}: a branch that deleted a record hides it, until the return`, async () => {
    const { project, me, git } = await begin();
    git('checkout -qb other');
    const colleague = new Profile(project.root);
    await colleague.sync();
    await colleague.delete('a');
    git.commitRecords();
    await outside(project, () => {}, me);
    assert.deepEqual(await me.flagged(), ['b second']);
    await assert.rejects(me.store.record('a'), /no record/);
    await me.store.eraseDue(Infinity);
    await outside(project, 'checkout -q main', me);
    assert.deepEqual([await me.flagged(), await keptBy(me)], [['a first', 'b second'], []]);
  });

  test(`${host}: a stash and its pop are shown, open or closed`, async () => {
    const { project, me } = await begin();
    await me.store.comment('a', 'better');
    await me.call('a2', 'fixed', { rerunOf: 'a' });
    await me.flag('c', 'third');
    for (const look of [() => me, () => me.reopen()]) {
      await outside(project, 'stash -q', look());
      assert.deepEqual(await me.flagged(), ['a first', 'b second']);
      assert.equal(answerOf(await me.store.record('a')), 'answer a');
      assert.deepEqual(
        (await keptBy(me)).map(({ id, comment, others }) => [id, comment, others]),
        [
          ['a', 'better', ['rerun']],
          ['c', 'third', []],
        ],
      );
      await outside(project, 'stash pop -q', look());
      assert.deepEqual([await me.flagged(), await keptBy(me)], [['a better', 'b second', 'c third'], []]);
      assert.equal(answerOf(await me.store.record('a')), 'fixed');
    }
  });

  test(`${host}: what git threw away survives pruning, and can be written back`, async () => {
    const { project, me } = await begin();
    await me.call('a2', 'fixed', { rerunOf: 'a' });
    await me.store.ignoreField({ toolName: 'sum', field: '$.took', isIgnored: true });
    await me.store.moveFlagged('b', 'a');
    await me.flag('c');
    await outside(project, 'checkout -q -- .', me);
    assert.equal((await me.store.ignoredFields()).size, 0);
    await me.store.prune({ maxUnratedCalls: 0 });
    await me.writeBack();
    assert.deepEqual(inFile(project), ['b second', 'a first', 'c']);
    assert.equal(answerOf(project.records()[1]), 'fixed');
    assert.deepEqual(parseRecordsFile(project.text()).ignored.get('sum'), ['$.took']);
    assert.deepEqual(await me.displaced(), { records: [], ignored: [] });
  });

  test(`${host}: a change on an older branch writes that change alone`, async () => {
    const { project, me, git } = await begin();
    git('branch older');
    await me.call('a2', 'fixed', { rerunOf: 'a' });
    await me.flag('c');
    git.commitRecords();
    await outside(project, 'checkout -q older', me);
    await me.store.comment('a', 'seen here');
    await me.sync();
    assert.deepEqual([inFile(project), answerOf(project.records()[0])], [['a seen here', 'b second'], 'answer a']);
  });

  test(`${host}: a token that is replaced by hand stays out`, async () => {
    const { project, me } = await begin();
    await me.flag('t', 'has sk-123', 'key sk-123', { input: '{"key":"sk-123"}' });
    await outside(project, () => project.write(project.text().replaceAll('sk-123', 'XXX')), me);
    await me.call('t2', 'no key', { rerunOf: 't' });
    await me.store.rate('t', 'good');
    await me.sync();
    assert.doesNotMatch(project.text(), /sk-123/);
    const { input, first } = await me.store.record('t');
    assert.deepEqual([input, answerOf(first)], ['{"key":"XXX"}', 'key XXX']);
    await me.writeBack('t');
    assert.equal(project.text().match(/sk-123/g).length, 3);
  });

  test(`${host}: a deleted record leaves once, and a comment made meanwhile can be had back`, async () => {
    const { project, me } = await begin();
    const other = new Profile(filesOf(project.root));
    await other.sync();
    await other.store.comment('a', 'meanwhile');
    await me.delete('a');
    await outside(project, () => {}, other, me);
    await me.store.eraseDue(Infinity);
    await outside(project, () => {}, me, other);
    assert.deepEqual([inFile(project), await keptBy(me)], [['b second'], []]);
    await other.writeBack();
    await outside(project, () => {}, me);
    assert.deepEqual([inFile(project), await me.flagged()], Array(2).fill(['a meanwhile', 'b second']));
  });

  test(`${host}: a missing file is written again only by an explicit link`, async () => {
    const { project, me } = await begin();
    await outside(project, () => rmSync(project.path), me);
    await outside(project, () => {}, me.reopen());
    await me.reopen(true).sync();
    assert.deepEqual([inFile(project), await keptBy(me)], [['a first', 'b second'], []]);
  });

  test(`${host}: two browsers that write in the same instant lose nothing`, async () => {
    const { project, me } = await begin();
    const other = new Profile(filesOf(project.root));
    await other.sync();
    for (let round = 0; round < 5; round++) {
      await Promise.all([me.store.comment('a', `mine ${round}`), other.store.comment('b', `theirs ${round}`)]);
      for (let pass = 0; pass < 3; pass++) await Promise.all([me.sync(), other.sync()]);
      assert.deepEqual(inFile(project), [`a mine ${round}`, `b theirs ${round}`]);
    }
    // Only the comment that the other browser typed over is kept.
    assert.deepEqual([(await keptBy(me)).map(({ comment }) => comment), await keptBy(other)], [['second'], []]);
  });
}

test('a write that was read back, and then overwritten unseen, is made again', async () => {
  const project = newProject();
  const me = new Profile(plainFiles(project.root));
  await me.flag('a');
  const files = plainFiles(project.root);
  const slow = new Profile({ ...files, write: (...args) => me.flag('b').then(() => files.write(...args)) });
  await slow.flag('c');
  assert.deepEqual(inFile(project).sort(), ['a', 'c']);
  await me.sync();
  assert.deepEqual(inFile(project).sort(), ['a', 'b', 'c']);
});

test('a rerun from while its record was stashed is kept, and not written when the record is back', async () => {
  const project = newProject();
  const me = new Profile(project.root);
  await me.flag('a');
  await outside(project, 'stash -qa', me);
  await me.call('a2', 'meanwhile', { rerunOf: 'a' });
  await outside(project, 'stash pop -q', me);
  assert.equal(answerOf(await me.store.record('a')), 'answer a');
  await me.writeBack();
  assert.equal(answerOf(project.records()[0]), 'meanwhile');
});

test('a broken file is read once, and again when it changes', async () => {
  const project = newProject();
  const files = plainFiles(project.root);
  let reads = 0;
  const me = new Profile({ ...files, read: (path) => ++reads && files.read(path) });
  project.write('{"version":1,"records":{');
  for (let look = 0; look < 3; look++) await assert.rejects(me.sync(), /ends too early/);
  assert.equal(reads, 1);
  project.write(fixture('records-v1-minimal.json'));
  assert.equal(await me.sync(), 1);
});

test('a comment beside a large result, or on it, sends only the comment', async () => {
  const project = newProject();
  const files = new NodeFiles(project.root);
  const me = new Profile(files);
  await me.flag('large', '', `${'x'.repeat(1e6)} 😀`);
  await me.flag('small');
  await me.reopen().sync();
  const patches = [];
  files.patchIfUnchanged = (path, patch, version) =>
    patches.push(JSON.stringify(patch).length) &&
    NodeFiles.prototype.patchIfUnchanged.call(files, path, patch, version);
  for (const id of ['small', 'large', 'small']) await me.store.comment(id, `é ${patches.length}`).then(() => me.sync());
  assert.deepEqual(inFile(project), ['large é 1', 'small é 2']);
  assert.ok(patches.length === 3 && Math.max(...patches) < 1000, String(patches));
});

test('a result nested 600 deep is written so that it can be read, whole', async () => {
  const project = newProject();
  const deep = JSON.parse(`${'{"a":['.repeat(300)}1${']}'.repeat(300)}`);
  const results = [
    { content: [{ type: 'text', text: 'x', _meta: deep }], structuredContent: deep, _meta: deep },
    { content: [{ tooDeepJson: '1' }], structuredContent: { tooDeepJson: 'not JSON' } },
  ];
  const [me, other] = [new Profile(project.root), new Profile(project.root)];
  for (const [index, result] of results.entries()) await me.flag(`r${index}`, '', result);
  await other.sync();
  const bodies = await other.store.callsWithBodies(['r0', 'r1']);
  assert.deepEqual(
    bodies.map(({ body }) => body.result),
    results.map((result) => JSON.stringify(result)),
  );
});

/** The released fixture as a store, which the release had linked to a folder or not. */
async function version1(project, name, isLinked) {
  const layout = JSON.parse(fixture('indexeddb-v1.json'));
  if (isLinked) layout.meta.entries.push(['project', { name: 'project' }]);
  await fillVersion1({ store: name, layout });
  return new Profile(project.root, name);
}

test('a version 1 store that was never linked writes all that it has', async () => {
  const project = newProject();
  project.write(fixture('records-v1-minimal.json'));
  assert.equal(await (await version1(project, 'never-linked', false)).sync(), 5);
});

test('a version 1 store finds its own file as it left it', async () => {
  const project = newProject();
  const me = await version1(project, 'in-step', true);
  await outside(project, () => project.write(fixture('records-v1.json')), me);
  assert.deepEqual([(await me.flagged()).length, await keptBy(me)], [3, []]);
});

test('a version 1 store writes what is newer than the file, and only keeps the rest', async () => {
  const project = newProject();
  project.write(fixture('records-v1-minimal.json'));
  const justBeforeLastFlag = new Date(1798184297500);
  utimesSync(project.path, justBeforeLastFlag, justBeforeLastFlag);
  const me = await version1(project, 'behind', true);
  await me.sync();
  assert.deepEqual(inFile(project).sort(), ['imported-1 Too eager', 'r1 Should be 42']);
  assert.equal((await keptBy(me)).length, 3);
  await me.writeBack();
  assert.equal(project.records().length, 5);
});
