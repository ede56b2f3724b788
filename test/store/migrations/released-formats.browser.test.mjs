// The fixtures were written by releases, and are never edited.
import { expect } from 'chai';
import { getInspector } from '../../../src/index.ts';
import { workbenchOf } from '../../../src/inspector/workbench/workbench.ts';
import { RECORDS_PATH } from '../../../src/model/product.ts';
import { all, eventually, freshInspector, mount, textOf } from '../../support/in-browser.mjs';
import { restoreStore } from '../../support/released-store.mjs';
import { dump } from '../../support/stored.mjs';
import { fillVersion1 } from '../../support/version-1-store.mjs';
import { importCallsFile } from '../../../src/inspector/imports/exported-calls.ts';
import { Inspector } from '../../../src/inspector/inspector.ts';

const fixture = async (name) => (await fetch(`/test/fixtures/formats/${name}`)).text();

/** The file's content. A tool's records may be listed in any order. */
function contentOf(text) {
  const file = JSON.parse(text);
  for (const records of Object.values(file.records)) records.sort((a, b) => a.id.localeCompare(b.id));
  return file;
}

/** Whether a store, once it has its data, gives back the records of the version 1 file. */
async function expectTheRecords(inspector) {
  expect(contentOf(await inspector.sync().then((sync) => sync.exportText()))).to.eql(
    contentOf(await fixture('records-v1.json')),
  );
  expect(await inspector.sync().then((sync) => sync.exportText())).to.include('"id": 9007199254740995');
}

describe('version 1', () => {
  it('of the database opens whole', async () => {
    const stores = JSON.parse(await fixture('indexeddb-v1.json'));
    await fillVersion1({ store: 'version-1', layout: stores });
    const inspector = getInspector('version-1');
    await expectTheRecords(inspector);
    const page = mount(inspector, '<mcp-sessions-table></mcp-sessions-table><mcp-history></mcp-history>');
    await eventually(() => expect(all(page, '[part=row] .toggle').length).to.equal(stores.calls.entries.length));
    expect(all(page, 'tbody tr').length).to.equal(stores.sessions.entries.length);
  });

  it('of the records file opens whole', async () => {
    const inspector = freshInspector();
    await (await inspector.sync()).importFile(new File([await fixture('records-v1.json')], 'records.json'));
    const { unrated, ...whole } = contentOf(await fixture('records-v1.json'));
    expect(contentOf(await inspector.sync().then((sync) => sync.exportText()))).to.eql(whole);
    expect(await inspector.sync().then((sync) => sync.exportText())).to.include('"id": 9007199254740995');
  });

  it('of exported calls opens whole', async () => {
    const inspector = freshInspector();
    await importCallsFile(inspector.core, new File([await fixture('calls-v1.json')], 'calls.json'));
    const { bodies } = JSON.parse(await fixture('indexeddb-v1.json'));
    expect(JSON.parse(JSON.stringify((await dump(inspector)).bodies))).to.eql(bodies.entries.map(([, body]) => body));
  });
});

const recordsOf = (file) => Object.values(file.records).flat();
const exported = async (inspector) => contentOf(await (await inspector.sync()).exportText());
const rowsOf = (saved, name) => saved.stores[name].entries.map(([, row]) => row);
const commented = (saved, comment) => rowsOf(saved, 'reviews').find((review) => review.comment === comment).id;

async function openReleased(name, store) {
  const saved = await restoreStore(await fixture(name), store);
  return { saved, inspector: getInspector(store) };
}

/** Every session, call, body, review and definition of the fixture, through what the views read. */
async function expectEveryRow(inspector, saved) {
  const { store } = inspector.core;
  const sessions = await store.sessions();
  for (const { id, server, startedAt, toolList } of rowsOf(saved, 'sessions')) {
    expect(sessions.find((session) => session.id === id)).to.include({ server, startedAt });
    if (toolList) expect((await store.definitions(toolList)).map(({ name }) => name)).to.include('sum');
  }
  const calls = rowsOf(saved, 'calls');
  const found = await store.callsWithBodies(calls.map(({ id }) => id));
  for (const [at, { order, ...call }] of calls.entries()) {
    expect(found[at].call).to.deep.include(call);
    expect(found[at].body).to.deep.include(rowsOf(saved, 'bodies')[at]);
    if (call.definition) expect((await store.definitions(call.definition))[0].name).to.equal(call.toolName);
  }
  for (const { id, rating, comment } of rowsOf(saved, 'reviews')) {
    expect(await store.record(id)).to.include({ rating, comment });
  }
}

describe('version 2 of the database', () => {
  it('opens with all its history, known tools and drafts', async () => {
    const { saved, inspector } = await openReleased('indexeddb-v2.json', 'version-2');
    await expectEveryRow(inspector, saved);
    const [{ key }] = new Map(saved.stores.meta.entries).get('knownTools');
    const { tools, seen } = await inspector.core.store.knownTools.read(key);
    expect([tools.length, seen.length, tools.at(-1).name]).to.eql([6, 5, 'stock']);
    expect(inspector.use(workbenchOf).draft({ server: 'shop', name: 'sum' })).to.equal('{"a":7,"b":0}');
    const page = mount(inspector, '<mcp-sessions-table></mcp-sessions-table><mcp-history style="height:900px">');
    await eventually(() => expect(all(page, '[part=row] .toggle').length).to.equal(rowsOf(saved, 'calls').length));
    await eventually(() => expect(all(page, 'tbody tr').length).to.equal(rowsOf(saved, 'sessions').length));
  });

  it('writes its unsent changes to the file that it last read, and still offers what was displaced', async () => {
    const { saved, inspector } = await openReleased('indexeddb-v2.json', 'version-2-synced');
    const files = new Map([[RECORDS_PATH, await fixture('records-v1-full.json')]]);
    const before = contentOf(files.get(RECORDS_PATH));
    await inspector.syncTo({
      ...new Map(saved.stores.meta.entries).get('project'),
      read: async (path) => files.get(path),
      write: async (path, text) => void files.set(path, text),
      list: async () => [],
      remove: async (path) => void files.delete(path),
    });
    const after = contentOf(files.get(RECORDS_PATH));
    const changed = ['Never answers, even now', 'Not written yet'].map((comment) => commented(saved, comment));
    const others = (file) => recordsOf(file).filter(({ id }) => !changed.includes(id));
    expect(others(after)).to.have.deep.members(others(before));
    expect(changed.map((id) => recordsOf(after).find((record) => record.id === id).comment)).to.eql([
      'Never answers, even now',
      'Not written yet',
    ]);
    expect([after.deleted, after.unrated]).to.eql([before.deleted, before.unrated]);
    expect(after.ignored).to.eql({ search: ['$.shard'], sum: ['$.tookMs'] });

    const { records, ignored } = await inspector.core.store.sync.displaced();
    expect(records.map(({ id, rating }) => [id, rating])).to.eql([
      [commented(saved, 'Displaced by a checkout'), 'bad'],
    ]);
    expect(ignored).to.eql([{ toolName: 'search', field: 'result $._meta.region', isIgnored: true }]);
  });

  it('opens whole after it was used with a source, with the call that its page left unsaved', async () => {
    const { saved, inspector } = await openReleased('indexeddb-v2-source.json', 'version-2-source');
    await expectEveryRow(inspector, saved);
    expect(await inspector.getRecord('c3')).to.deep.include({ author: 'u2', meta: { user: 'u1' } });
    expect(await inspector.getRecord('c1')).to.include({ change: 'changed' });
    const page = mount(inspector, '<mcp-sessions-table></mcp-sessions-table><mcp-history style="height:900px">');
    await eventually(() => expect(textOf(page)).to.include('new answer 10'));
  });

  it('stays whole and unseen on a page that has or had a source, until it is erased', async () => {
    const name = 'version-2-backend';
    const saved = await restoreStore(await fixture('indexeddb-v2-source.json'), name);
    const source = { listCalls: async () => ({ calls: [] }), getCall: async () => null, listSessions: async () => [] };
    const inspector = getInspector(name, { source });
    const page = mount(inspector, '<mcp-flagged></mcp-flagged>');
    await eventually(() => expect(textOf(page)).to.include('0 flagged'));
    getInspector(name, { source: undefined });
    expect(await inspector.core.reader.flagged()).to.eql([]);

    const withoutSource = new Inspector(name);
    await expectEveryRow(withoutSource, saved);
    await eventually(() => expect(Object.keys(localStorage).join()).not.to.include('parting'));
    expect(await (await withoutSource.sync()).exportText()).to.include('The backend never had it');
    await inspector.erase();
    expect((await dump(withoutSource)).calls).to.eql([]);
  });
});

it('a records file with logs, roots, reruns, a judged call and ignored fields opens whole', async () => {
  const inspector = freshInspector();
  const text = await fixture('records-v1-full.json');
  await (await inspector.sync()).importFile(new File([text], 'records.json'));
  const { records, ignored } = contentOf(text);
  expect(await exported(inspector)).to.deep.include({ records, ignored });
});
