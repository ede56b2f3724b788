import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { newProject, plainFiles, Profile } from '../../support/synced-project.mjs';

const BRANCHES = ['main', 'one', 'two'];
/** How far the clock is ahead. A person needs a few seconds to get from the panel to git. */
let skippedMs = 0;

/** What a user does to a record. Each returns what the panel then acknowledged. */
const EDITS = {
  bad: ({ store }, id) => store.rate(id, 'bad').then(() => ({ rating: 'bad' })),
  good: ({ store }, id) => store.rate(id, 'good').then(() => ({ rating: 'good' })),
  unrate: ({ store }, id) => store.rate(id, null).then(() => ({ rating: null })),
  comment: ({ store }, id, n) => store.comment(id, `note ${n}`).then(() => ({ comment: `note ${n}` })),
  rerun: (profile, id, n) => profile.call(`rerun${n}`, `again ${n}`, { rerunOf: id }),
  async move({ store }, id) {
    const flagged = await store.flagged();
    if (flagged.some((flag) => flag.id === id)) await store.moveFlagged(id, flagged[0].id);
  },
  async delete(profile, id) {
    await profile.store.hide([id], 1);
    await profile.store.eraseDue(Infinity);
    profile.said.delete(id);
  },
  async undo(profile, id) {
    await profile.delete(id);
    await profile.store.restore([id]);
  },
};

/** What a user does with git. A command that meets a conflict is followed by "Keep both sides". */
const GIT = {
  commit: (git) => git.commitRecords(),
  checkout: (git, pick) => (pick % 4 && git.commitRecords(), git.tries(`checkout -q ${BRANCHES[pick % 3]}`)),
  stash: (git) => git('stash -qu'),
  pop: (git) => git.tries('stash pop -q'),
  merge: (git, pick) => (git.commitRecords(), git.tries(`merge -q --no-edit ${BRANCHES[pick % 3]}`)),
  restore: (git) => git('reset -q --hard'),
};

async function resolveConflict(project, profile) {
  if (!project.git('ls-files -u')) return;
  if (project.text()?.includes('<<<<<<<')) {
    await assert.rejects(profile.sync(), /Keep both sides/);
    await new Profile(project.root).fileSync.keepBothSides();
  }
  project.git.commitRecords();
}

async function checkProfile(project, profile) {
  const records = new Map(project.records().map((record) => [record.id, record]));
  const flagged = [...records.values()].filter(({ rating }) => rating === 'bad');
  const expected = flagged.map(({ id, comment }) => `${id} ${comment}`.trim());
  assert.deepEqual((await profile.flagged()).sort(), expected.sort(), 'the panel shows the file');
  const kept = new Map((await profile.displaced()).records.map((record) => [record.id, record]));
  for (const [id, said] of profile.said) {
    const [shown] = await profile.store.summaries([id]);
    // A comment without a rating is never in the file, and shows in the history.
    const now = records.get(id) ?? { rating: null, comment: shown?.review.comment };
    for (const [field, value] of Object.entries(said)) {
      assert.ok([now[field], kept.get(id)?.[field]].includes(value), `the ${field} "${value}" of ${id} is lost`);
    }
  }
}

async function act(profile, action, pick, n, ids) {
  const shown = await profile.store.summaries(ids);
  if (action === 'writeBack') {
    const { records } = await profile.displaced();
    await profile.writeBack();
    for (const { id, rating, comment } of records) {
      const taken = { ...(rating !== undefined && { rating }), ...(comment !== undefined && { comment }) };
      const { review } = (await profile.store.summaries([id]))[0];
      for (const [field, value] of Object.entries(taken)) assert.equal(review[field], value, 'it was written back');
      for (const field of Object.keys(taken)) delete profile.said.get(id)?.[field];
    }
  } else if (action === 'flag' || !shown.length) {
    ids.push(`r${n}`);
    await profile.flag(`r${n}`, `flag ${n}`, undefined, { toolName: ['sum', 'list'][pick % 2] });
    profile.said.set(`r${n}`, { rating: 'bad', comment: `flag ${n}` });
  } else {
    const { id, review } = shown[pick % shown.length];
    const said = await EDITS[action](profile, id, n);
    // Saying again what the record says already changes nothing.
    const isChange = said && Object.entries(said).some(([field, value]) => review[field] !== value);
    if (isChange) profile.said.set(id, { ...profile.said.get(id), ...said });
  }
  await profile.sync();
}

async function play(steps) {
  const project = newProject();
  const profiles = [new Profile(project.root), new Profile(plainFiles(project.root))];
  for (const profile of profiles) profile.said = new Map();
  const ids = [];
  await act(profiles[0], 'flag', 0, 'first', ids);
  project.git.commitRecords();
  for (const branch of BRANCHES.slice(1)) project.git(`branch ${branch}`);

  for (const [n, { action, who, pick, isOtherClosed }] of steps.entries()) {
    const [profile, other] = who ? profiles.toReversed() : profiles;
    if (action in GIT) {
      skippedMs += 5000;
      GIT[action](project.git, pick);
      await resolveConflict(project, profile);
    } else {
      await profile.sync();
      await act(profile, action, pick, n, ids);
    }
    // Git can be refused only because of a write, and here no user action is waiting for one.
    const text = project.text();
    if (isOtherClosed) other.reopen();
    for (const open of isOtherClosed ? [profile] : profiles) {
      await open.sync();
      assert.equal(project.text(), text, `step ${n}, ${action}, was answered with a write`);
      await checkProfile(project, open);
    }
  }
}

test('with the records file in git, nothing is written unasked and no review is lost', async (t) => {
  const { now } = Date;
  t.mock.method(Date, 'now', () => now() + skippedMs);
  const actions = ['flag', 'flag', 'comment', 'checkout', 'writeBack', ...Object.keys(EDITS), ...Object.keys(GIT)];
  const step = fc.record({
    action: fc.noBias(fc.constantFrom(...actions)),
    who: fc.boolean(),
    pick: fc.noBias(fc.nat(99)),
    isOtherClosed: fc.boolean(),
  });
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 8);
  const steps = fc.array(step, { minLength: 40, maxLength: 40 });
  await fc.assert(fc.asyncProperty(steps, play), { seed: 14, numRuns, endOnFailure: true, includeErrorInReport: true });
});
