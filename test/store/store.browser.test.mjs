import { expect } from 'chai';
import fc from 'fast-check';
import { openDB } from 'idb';
import { reviewingOf } from '../../src/inspector/reviews/reviewing.ts';
import { getInspector } from '../../src/index.ts';
import { connected, eventually, freshInspector, rejection } from '../support/in-browser.mjs';
import { dump, entries, entry, openRaw } from '../support/stored.mjs';
import { exportCalls, importCallsFile } from '../../src/inspector/imports/exported-calls.ts';

const idsOf = (list) => list.map(({ id }) => id);
const sum = (list, key) => list.reduce((total, item) => total + item[key], 0);
const skipUndo = ({ core }) => core.store.eraseDue(Infinity);

describe('importCalls', () => {
  it('skips known ids, names a bad entry, and keeps the rest', async () => {
    const inspector = freshInspector();
    await inspector.importCalls([entry(0)]);
    const result = await inspector.importCalls([entry(0), entry(1, { startedAt: 'soon' }), entry(2), entry(2), null]);
    expect(result).to.include({ imported: 1, skipped: 2 });
    expect(result.errors.map(({ index }) => index)).to.eql([1, 4]);
    expect(result.errors[0].message).to.match(/calls\[1\]\.startedAt must be an ISO time.*"c1"/);
    expect(idsOf((await dump(inspector)).calls)).to.eql(['c0', 'c2']);
  });

  it('keeps a session active until a later batch ends it, and takes given token counts', async () => {
    const inspector = freshInspector();
    await inspector.importCalls([entry(0, { sessionEndedAt: null, tokens: 7 })]);
    expect((await dump(inspector)).sessions[0]).to.include({ endedAt: null, tokens: 7, clientName: 'agent' });
    await inspector.importCalls([entry(9, { tokens: 3 })]);
    const [{ startedAt, endedAt, calls, tokens }] = (await dump(inspector)).sessions;
    expect([endedAt - startedAt, calls, tokens]).to.eql([9005, 2, 10]);
  });

  it('does not reopen a session when an old batch comes again', async () => {
    const inspector = freshInspector();
    const active = entry(0, { sessionEndedAt: null });
    for (const batch of [[active], [entry(1)], [active]]) await inspector.importCalls(batch);
    expect((await dump(inspector)).sessions[0].endedAt).to.be.a('number');
  });

  it('puts a rerun of a rerun under the first call', async () => {
    const inspector = freshInspector();
    await inspector.importCalls([entry(0), entry(1, { rerunOf: 'c0' }), entry(2, { rerunOf: 'c1' })]);
    expect((await dump(inspector)).calls.map(({ rerunOf }) => rerunOf)).to.eql([undefined, 'c0', 'c0']);
  });

  it('counts a call towards its session when the records file brought it first', async () => {
    const [first, second] = [freshInspector(), freshInspector()];
    await first.importCalls(entries(3));
    await first.rate('c1', 'bad');
    await (await second.sync()).importFile(new File([await (await first.sync()).exportText()], 'records.json'));
    expect(await second.importCalls(entries(3))).to.include({ imported: 2, skipped: 1 });
    const [before, after] = [await dump(first), await dump(second)];
    expect([after.sessions, after.unrated]).to.eql([before.sessions, before.unrated]);
  });

  it("leaves this tab's running call to its own result", async () => {
    const inspector = await connected();
    const pending = inspector.callTool({ tool: 'hang' });
    await eventually(async () => expect((await dump(inspector)).calls).to.have.length(1));
    const file = new File([await exportCalls(inspector.core, {})], 'calls.json');
    expect(await importCallsFile(inspector.core, file)).to.include({ imported: 0 });
    await inspector.disconnect();
    await pending;
    expect((await dump(inspector)).calls[0].failure).to.equal('connection-lost');
  });

  it('takes back what was exported, failures and reruns included', async () => {
    const [from, to] = [await connected(), freshInspector()];
    await from.rerun((await from.callTool({ tool: 'sum', input: '{"a":1.50}' })).id);
    await from.callTool({ tool: 'no-such-tool' });
    await from.callTool({ tool: 'hang', timeoutMs: 10 });
    await from.callTool({ tool: 'fail' });
    const file = new File([await exportCalls(from.core, {})], 'calls.json');
    expect(await importCallsFile(to.core, file)).to.eql({ imported: 5, skipped: 0, errors: [] });
    const [before, after] = [await dump(from), await dump(to)];
    const exported = (calls) => calls.map(({ order, definition, ...call }) => call);
    expect(after.bodies).to.eql(before.bodies);
    expect(exported(after.calls)).to.eql(exported(before.calls));
  });
});

describe('exported calls', () => {
  const listed = async ({ core }) => (await core.store.findCalls({})).ids;
  const exported = async ({ core }) => JSON.parse(await (await exportCalls(core, {})).text()).calls;
  const { startedAt } = entry(5);

  it('keep the order of calls of one millisecond, reruns among them', async () => {
    const [from, to] = [freshInspector(), freshInspector()];
    const ids = ['m', 'z', 'a', 'q'];
    await from.importCalls(ids.map((id) => entry(0, { id, startedAt, rerunOf: id === 'z' ? 'm' : undefined })));
    await to.importCalls(await exported(from));
    expect([await listed(from), await listed(to)]).to.eql([ids.toReversed(), ids.toReversed()]);
  });

  it('keep it too in a list that runs newest first, as the first release exported them', async () => {
    const inspector = freshInspector();
    const calls = [entry(9), entry(1, { startedAt }), entry(3, { startedAt }), entry(2, { startedAt }), entry(0)];
    await inspector.importCalls(calls);
    expect(await listed(inspector)).to.eql(idsOf(calls));
  });

  it('do not call a running call cancelled, and a later export ends it', async () => {
    const [from, to] = [await connected(), freshInspector()];
    const pending = from.callTool({ tool: 'hang' });
    await eventually(async () => expect(await listed(from)).to.have.length(1));
    await to.importCalls(await exported(from));
    expect((await dump(to)).calls[0].status).to.equal('running');
    await from.disconnect();
    await pending;
    await to.importCalls(await exported(from));
    expect((await dump(to)).calls[0].failure).to.equal('connection-lost');
  });
});

describe('rating', () => {
  it('asks for persistent storage, once', async function () {
    if (!navigator.storage) this.skip();
    const inspector = freshInspector();
    let requests = 0;
    navigator.storage.persist = async () => ++requests > 0;
    await inspector.importCalls(entries(2));
    const before = requests;
    for (const id of ['c0', 'c1']) await inspector.rate(id, 'bad');
    delete navigator.storage.persist;
    expect([before, requests]).to.eql([0, 1]);
  });
});

describe('deleting', () => {
  it('erases calls and bodies for good once undo has passed, and no import brings them back', async () => {
    const inspector = freshInspector();
    await inspector.importCalls(entries(2));
    const { until } = await inspector.use(reviewingOf).delete(['c0']);
    expect(await inspector.core.store.eraseDue(until - 1)).to.equal(until);
    expect((await dump(inspector)).bodies).to.have.length(2);
    await inspector.core.store.eraseDue(until);
    expect(idsOf((await dump(inspector)).bodies)).to.eql(['c1']);
    expect(await inspector.importCalls(entries(2))).to.include({ imported: 0, skipped: 2 });
    expect((await dump(inspector)).sessions[0].calls).to.equal(1);
  });

  it('erases by itself when the time comes', async () => {
    const inspector = freshInspector();
    await inspector.importCalls(entries(1));
    await inspector.core.store.hide(['c0'], Date.now() + 50);
    await eventually(async () => expect((await dump(inspector)).bodies).to.eql([]));
  });
});

describe('retention', () => {
  it('keeps the newest 100 sessions, active ones, and every rated record', async () => {
    const inspector = freshInspector();
    const calls = entries(104, (n) => ({ sessionId: `s${n}`, sessionEndedAt: n === 1 ? null : undefined }));
    await inspector.importCalls(calls.slice(0, 4));
    await inspector.rate('c0', 'good');
    await inspector.importCalls(calls.slice(4));
    await eventually(async () => expect((await dump(inspector)).sessions).to.have.length(101));
    expect(idsOf((await dump(inspector)).bodies))
      .to.have.length(102)
      .and.include.members(['c0', 'c1', 'c4']);
  });

  it('never lets sessions with no calls push out one with calls', async () => {
    const inspector = freshInspector();
    const { store } = inspector.core;
    await inspector.importCalls(entries(60, (n) => ({ sessionId: `real-${n}` })));
    const empty = (n, at = Date.now() + n) => ({
      id: `empty-${n}`,
      source: 'tap',
      server: 's',
      startedAt: at,
      endedAt: at,
      seenAt: at,
    });
    await Promise.all(Array.from({ length: 100 }, (_, n) => store.saveSession({ session: empty(n), calls: [] })));
    await store.exclusively('retention', () => store.prune({}));
    const { sessions, calls } = await dump(inspector);
    expect([sessions.length, sum(sessions, 'calls'), calls.length]).to.eql([100, 60, 60]);
    expect(idsOf(sessions)).to.include('empty-99').and.not.include('empty-0');
  });

  it('says what the limits drop from an import of 3,000 calls in 150 sessions', async () => {
    const inspector = freshInspector();
    const result = await inspector.importCalls(entries(3000, (n) => ({ sessionId: `s${Math.floor(n / 20)}` })));
    expect(result).to.eql({ imported: 3000, skipped: 0, errors: [], dropped: { calls: 1000, sessions: 50 } });
    expect(sum(await inspector.core.store.sessions(), 'calls')).to.equal(2000);
  }).timeout(120_000);

  it('holds to the limits that another page set', async () => {
    const inspector = freshInspector();
    await inspector.core.store.prune({ maxSessions: 1000 });
    await inspector.importCalls(entries(104, (n) => ({ sessionId: `s${n}` })));
    await inspector.core.store.prune({});
    expect(await inspector.core.store.sessions()).to.have.length(104);
  });

  it('drops the oldest unrated calls, by count and by size', async () => {
    const inspector = freshInspector({ maxUnratedCalls: 250 });
    await inspector.importCalls(entries(700));
    await eventually(async () => expect((await dump(inspector)).calls).to.have.length(250));
    const { calls } = await dump(inspector);
    expect(idsOf(calls)).to.include.members(['c450', 'c699']);
    await inspector.core.store.prune({ maxUnratedBytes: calls[0].size * 2 });
    expect(idsOf((await dump(inspector)).calls)).to.eql(['c698', 'c699']);
  });

  it('drops an old call for each new one that passes the limit', async () => {
    const inspector = await connected(undefined, { maxUnratedCalls: 3 });
    await inspector.importCalls(entries(3));
    for (const left of [['c1', 'c2'], ['c2'], []]) {
      await inspector.callTool({ tool: 'sum' });
      await eventually(async () =>
        expect(idsOf((await dump(inspector)).calls).filter((id) => /^c\d$/.test(id))).to.eql(left),
      );
    }
  });

  it('keeps totals true and rated records whole under any series of changes', async () => {
    const step = fc.record({
      action: fc.constantFrom('add', 'add', 'add', 'rerun', 'good', 'bad', 'unrate', 'delete', 'prune'),
      pick: fc.nat(),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 30 }), async (steps) => {
      const inspector = freshInspector();
      const rated = new Set();
      const limits = { maxSessions: 2, maxUnratedCalls: 3, maxUnratedBytes: Infinity };
      for (const [n, { action, pick }] of steps.entries()) {
        const records = (await dump(inspector)).calls.filter(({ rerunOf }) => !rerunOf);
        const id = records[pick % records.length]?.id;
        const sessionId = `s${pick % 4}`;
        if (action === 'add' || !id) await inspector.importCalls([entry(n, { sessionId: `${sessionId}-${n >> 3}` })]);
        else if (action === 'rerun') await inspector.importCalls([entry(n, { sessionId: `r${n}`, rerunOf: id })]);
        else if (action === 'prune') await inspector.core.store.prune(limits);
        else {
          if (action === 'delete')
            await inspector
              .use(reviewingOf)
              .delete([id])
              .then(() => skipUndo(inspector));
          else await inspector.rate(id, action === 'unrate' ? null : action);
          rated[action === 'good' || action === 'bad' ? 'add' : 'delete'](id);
        }
      }
      await inspector.core.store.prune(limits);
      const { sessions, calls, bodies, unrated } = await dump(inspector);
      const unratedCalls = calls.filter((call) => !rated.has(call.rerunOf ?? call.id));
      expect(idsOf(bodies)).to.eql(idsOf(calls));
      expect(idsOf(calls)).to.include.members([...rated]);
      expect(unrated).to.eql({ calls: unratedCalls.length, size: sum(unratedCalls, 'size') });
      expect(unratedCalls.length).to.be.at.most(3);
      expect(sessions.length).to.be.at.most(2);
      for (const session of sessions) {
        const own = calls.filter(({ sessionId }) => sessionId === session.id);
        expect(session).to.include({ calls: own.length, tokens: sum(own, 'tokens') });
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 15, endOnFailure: true });
  }).timeout(120_000);
});

describe('versions', () => {
  it('lets a newer page upgrade the database, and tells this one to reload', async () => {
    const inspector = freshInspector();
    await inspector.importCalls([entry(0)]);
    const newer = await openRaw(inspector, 99);
    expect(await newer.count('calls')).to.equal(1);
    newer.close();
    expect(inspector.core.problem.value).to.include('Reload this page');
    expect((await rejection(inspector.rate('c0', 'bad'))).message).to.include('Reload this page');
  });

  it('refuses a database from a newer version', async () => {
    (await openDB('mcp-inspector:from-the-future', 99)).close();
    const inspector = getInspector('from-the-future');
    expect((await rejection(inspector.importCalls([entry(0)]))).message).to.include('saved by a newer');
  });
});
