// The fixtures were written by the first release, and are never edited.
import { expect } from 'chai';
import { getInspector } from '../../../src/index.ts';
import { all, eventually, freshInspector, mount } from '../../support/in-browser.mjs';
import { dump } from '../../support/stored.mjs';
import { fillVersion1 } from '../../support/version-1-store.mjs';
import { importCallsFile } from '../../../src/inspector/imports/exported-calls.ts';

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
