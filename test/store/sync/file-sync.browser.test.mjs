import { expect } from 'chai';
import fc from 'fast-check';
import { reviewingOf } from '../../../src/inspector/reviews/reviewing.ts';
import { queryRecords, RECORDS_PATH } from '../../../src/records.ts';
import { FileSync } from '../../../src/store/sync/file-sync.ts';
import { FolderFiles } from '../../../src/store/sync/folder-files.ts';
import {
  all,
  click,
  connected,
  eventually,
  find,
  freshInspector,
  mount,
  rejection,
  say,
  textOf,
} from '../../support/in-browser.mjs';
import { dump, entries, entry, newFolder } from '../../support/stored.mjs';

const fixture = async (name) => (await fetch(`/test/fixtures/formats/${name}`)).text();
const ratedIn = async (files) => queryRecords(await files.read(RECORDS_PATH), { rating: 'all', limit: 99 }).records;

async function project(text) {
  const handle = await newFolder();
  const files = new FolderFiles(handle);
  if (text !== undefined) await files.write(RECORDS_PATH, text);
  return { handle, files };
}

/** A browser of its own that syncs only when told to. */
function browser(files, inspector = freshInspector()) {
  const fileSync = new FileSync(inspector.core.store, files);
  return { inspector, sync: () => fileSync.run() };
}

describe('syncTo', () => {
  const linked = [];
  const link = (inspector, target, options) => linked.push(inspector) && inspector.syncTo(target, options);
  afterEach(() => Promise.all(linked.splice(0).map(async (inspector) => (await inspector.sync()).unlink())));

  it('writes rated records only, and a wiped browser gets them back whole', async () => {
    const [{ handle, files }, inspector] = [await project(), await connected()];
    await link(inspector, handle);
    await inspector.callTool({ tool: 'sum' });
    const ids = [];
    for (const tool of ['sum', 'fail', 'no-such-tool']) ids.push((await inspector.callTool({ tool })).id);
    await inspector.rerun(ids[0]);
    const rated = [];
    for (const id of ids) rated.push(await inspector.rate(id, 'bad', `about ${id}`));
    await eventually(async () => expect(await ratedIn(files)).to.have.length(3));
    const wiped = freshInspector();
    await link(wiped, handle);
    for (const record of rated) expect(await wiped.getRecord(record.id)).to.eql(record);
  });

  it('leaves a file alone when the merge changes nothing, and takes edits made by hand', async () => {
    const text = await fixture('records-v1-minimal.json');
    const [{ handle, files }, inspector] = [await project(text), freshInspector()];
    await link(inspector, handle);
    expect(await files.read(RECORDS_PATH)).to.equal(text);
    await files.write(RECORDS_PATH, text.replace('Should be 42', 'Edited'));
    await eventually(async () => expect((await inspector.use(reviewingOf).record('r1')).comment).to.equal('Edited'));
  });

  it('keeps fields that it does not know', async () => {
    const text = (await fixture('records-v1-minimal.json'))
      .replace('"id"', '"ticket": 7, "id"')
      .replace('{', '{"team": "a",');
    const [{ files }, inspector] = [await project(text), await connected()];
    const { sync } = browser(files, inspector);
    await sync();
    await inspector.rerun('r1');
    await sync();
    const { team, records } = JSON.parse(await files.read(RECORDS_PATH));
    expect([team, records.sum[0].ticket, records.sum[0].output]).to.eql(['a', 7, say('42').content]);
  });

  for (const [fault, text, cause] of [
    ['is cut short', '{"version":1,"records":{"sum":[', 'ends too early'],
    ['holds conflict markers', '<<<<<<< HEAD\n{}', 'conflict markers'],
    ['comes from a newer version', '{"version":2,"records":{}}', 'newer'],
  ]) {
    it(`says so, and does not overwrite a file that ${fault}`, async () => {
      const [{ handle, files }, inspector] = [await project(text), freshInspector()];
      await inspector.importCalls([entry(0)]);
      await inspector.rate('c0', 'bad');
      expect((await rejection(link(inspector, handle))).message).to.include(cause);
      const page = mount(inspector, '<mcp-sync></mcp-sync>');
      expect(textOf(await find(page, '[role=alert]')))
        .to.include('Sync failed')
        .and.include(cause);
      expect(await files.read(RECORDS_PATH)).to.equal(text);
      await files.remove(RECORDS_PATH);
      await eventually(() => expect(textOf(page)).to.include('Synced 1 record'));
    });
  }

  it('offers to write a deleted file back', async () => {
    const [{ handle, files }, inspector] = [await project(await fixture('records-v1-minimal.json')), freshInspector()];
    await link(inspector, handle);
    const page = mount(inspector, '<mcp-sync></mcp-sync>');
    await files.remove(RECORDS_PATH);
    await eventually(() => expect(textOf(page)).to.include('kept its version of 1 record'));
    expect(await files.read(RECORDS_PATH)).to.equal(undefined);
    await click(page, 'Write back');
    await eventually(async () => expect(await ratedIn(files)).to.have.length(1));
    expect(await files.read('.vscode/.gitignore')).to.include('\ninspector-records.json\n');
    await eventually(() => expect(textOf(page)).to.not.include('kept its version'));
  });

  it('asks before it links another folder', async () => {
    const [first, second, inspector] = [
      await project(await fixture('records-v1-minimal.json')),
      await project(),
      freshInspector(),
    ];
    await link(inspector, first.handle);
    expect((await rejection(link(inspector, second.handle))).message).to.include(
      `belongs to the folder "${first.handle.name}"`,
    );
    window.showDirectoryPicker = async () => second.handle;
    const page = mount(inspector, '<mcp-sync></mcp-sync>');
    await click(page, 'Unlink');
    await click(page, 'Link folder');
    await find(page, '[role=alertdialog]');
    expect(await second.files.read(RECORDS_PATH)).to.equal(undefined);
    await click(page, 'Link anyway');
    await eventually(async () => expect(await ratedIn(second.files)).to.have.length(1));
    expect(all(page, '[role=alert]').length).to.equal(0);
  });
});

describe('two browsers on one file', () => {
  it('merge rating and comment separately, and pass on un-rating and deletion', async () => {
    const { files } = await project();
    const [a, b] = [browser(files), browser(files)];
    const exchange = async () => {
      for (const { sync } of [a, b, a]) await sync();
    };
    await a.inspector.importCalls(entries(3));
    for (const id of ['c0', 'c1', 'c2']) await a.inspector.rate(id, 'bad');
    await exchange();
    await a.inspector.rate('c0', 'good');
    await b.inspector.use(reviewingOf).comment('c0', 'from b');
    await b.inspector.rate('c1', null);
    await b.inspector.use(reviewingOf).delete(['c2']);
    await b.inspector.core.store.eraseDue(Infinity);
    await a.inspector.use(reviewingOf).comment('c2', 'too late');
    await exchange();
    expect((await ratedIn(files)).map(({ id, rating, comment }) => [id, rating, comment])).to.eql([
      ['c0', 'good', 'from b'],
    ]);
    const shown = await a.inspector.core.store.summaries(['c0', 'c1', 'c2']);
    expect(shown.map(({ review }) => review.rating)).to.eql(['good', null]);
    // Only the user's own Delete erases.
    expect((await dump(a.inspector)).bodies.map(({ id }) => id)).to.eql(['c0', 'c1', 'c2']);
    expect((await dump(b.inspector)).bodies.map(({ id }) => id)).to.eql(['c0', 'c1']);
  });

  it('take a deleted record out at once, and put it back on undo', async () => {
    const { files } = await project(await fixture('records-v1-minimal.json'));
    const { inspector, sync } = browser(files);
    await sync();
    const deletion = await inspector.use(reviewingOf).delete(['r1']);
    await sync();
    expect(await ratedIn(files)).to.eql([]);
    await deletion.undo();
    await sync();
    expect((await ratedIn(files))[0].comment).to.equal('Should be 42');
  });

  it('end up the same after any series of changes', async function () {
    if (!navigator.storage) this.skip();
    const actions = {
      add: (inspector, _id, n) => inspector.importCalls([entry(n)]).then(() => inspector.rate(`c${n}`, 'bad')),
      good: (inspector, id) => inspector.rate(id, 'good'),
      bad: (inspector, id) => inspector.rate(id, 'bad'),
      unrate: (inspector, id) => inspector.rate(id, null),
      comment: (inspector, id, n) => inspector.use(reviewingOf).comment(id, `note ${n}`),
      rerun: (inspector, id, n) => inspector.importCalls([entry(n, { rerunOf: id })]),
      move: (inspector, id) => inspector.rate(id, 'bad').then(() => inspector.use(reviewingOf).move(id, undefined)),
      delete: (inspector, id) =>
        inspector
          .use(reviewingOf)
          .delete([id])
          .then(() => inspector.core.store.eraseDue(Infinity)),
    };
    const step = fc.tuple(fc.nat(2), fc.constantFrom(...Object.keys(actions), 'add'), fc.nat(), fc.boolean());
    const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 24 }), async (steps) => {
      const { files } = await project();
      const browsers = [browser(files), browser(files), browser(files)];
      for (const [n, [who, action, pick, syncs]] of steps.entries()) {
        const { inspector, sync } = browsers[who];
        const reviews = await inspector.core.store.summaries((await dump(inspector)).reviews.map(({ id }) => id));
        await actions[reviews.length ? action : 'add'](inspector, reviews[pick % reviews.length]?.id, n);
        if (syncs) await sync();
      }
      for (const { sync } of [...browsers, ...browsers, ...browsers]) await sync();
      const text = await files.read(RECORDS_PATH);
      for (const { inspector, sync } of browsers) {
        expect(
          queryRecords(await inspector.sync().then((sync) => sync.exportText()), { rating: 'all', limit: 99 }).records,
        ).to.eql(await ratedIn(files));
        await sync();
        expect(await files.read(RECORDS_PATH)).to.equal(text);
      }
    });
    await fc.assert(property, { seed: 5, numRuns: 12, endOnFailure: true });
  }).timeout(120_000);
});
