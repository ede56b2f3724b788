import { expect } from 'chai';
import { getInspector } from '../../../src/index.ts';
import {
  all,
  click,
  eventually,
  find,
  freshInspector,
  mount,
  rejection,
  say,
  serverWith,
  sleep,
  storeNameOf,
  textOf,
} from '../../support/in-browser.mjs';
import { entry } from '../../support/stored.mjs';
import { backend, said, withSource } from '../../support/backend.mjs';
import { parseRecordsFile } from '../../../src/records.ts';
import { workbenchOf } from '../../../src/inspector/workbench/workbench.ts';

const HISTORY = '<mcp-history style="height:500px"></mcp-history>';
const idsIn = (page) => all(page, '[part=row]').map(({ dataset }) => dataset.id);
const shows = (page, text) => eventually(() => expect(textOf(page)).to.contain(text));
const firstIs = (page, id) => eventually(() => expect(idsIn(page)[0]).to.equal(id));

async function open(page, id) {
  const row = await find(page, `[data-id="${id}"]`);
  (await find(row, '.toggle')).click();
  await find(row, 'mcpi-record-detail mcpi-result');
  return row;
}

function folder() {
  const files = new Map();
  const flags = () =>
    Object.values(JSON.parse(files.get('.vscode/inspector-records.json')).records)
      .flat()
      .filter(({ rating }) => rating === 'bad');
  return {
    flags,
    name: 'project',
    read: async (path) => files.get(path),
    write: async (path, text) => void files.set(path, text),
    list: async () => [],
    remove: async () => {},
  };
}

describe('a source', () => {
  it('is read only as far as the list is scrolled, and a result only when its row opens', async () => {
    const { source, asked } = backend(1_000_000);
    const page = mount(freshInspector({ source }), HISTORY);
    await firstIs(page, 'c999999');
    expect(asked).to.deep.equal([{ filter: {}, cursor: 1_000_000 }]);
    const list = await find(page, '.calls');
    list.scrollTop = list.scrollHeight;
    await eventually(() => expect(idsIn(page)).to.include('c999899'));
    expect(asked.map(({ cursor }) => cursor)).to.deep.equal([1_000_000, 999_900]);
    await shows(await open(page, 'c999899'), 'answer 999899');
  });

  it('takes over from the store in tags that are already shown, and is unsubscribed when they go', async () => {
    const inspector = freshInspector();
    await inspector.importCalls([entry(50)]);
    const page = mount(inspector, `${HISTORY}<mcp-sessions-table></mcp-sessions-table>`);
    await firstIs(page, 'c50');
    const { source, listeners } = backend(7);
    getInspector(storeNameOf(inspector), { source });
    await firstIs(page, 'c6');
    await shows(await find(page, '[part=session]'), '7');
    expect(listeners.size).to.equal(1);
    page.remove();
    await eventually(() => expect(listeners.size).to.equal(0));
  });

  for (const [fault, reply, said] of [
    ['fails', () => Promise.reject(new Error('502 from upstream')), '502 from upstream'],
    ['throws at once', () => null.calls, 'Cannot read'],
    ['gives no page', async () => '<html>', 'reply must be an object'],
    ['gives a faulty call', async () => ({ calls: [entry(1), { id: 'x' }] }), 'calls[1].toolName'],
    ['repeats its cursor', async () => ({ calls: [], nextCursor: 'a' }), 'nextCursor'],
    ['never answers', () => new Promise(() => {}), 'No answer came'],
  ]) {
    it(`that ${fault} gives an error with a retry`, async () => {
      const { source } = backend(3);
      const { listCalls } = source;
      source.listCalls = reply;
      const page = mount(freshInspector({ source, timeoutMs: 300 }), HISTORY);
      await shows(page, said);
      source.listCalls = listCalls;
      await click(page, 'Retry');
      await firstIs(page, 'c2');
      expect(textOf(page)).not.to.contain(said);
    });
  }

  it('never lets a late reply replace a newer one', async () => {
    const host = backend(3);
    const { listCalls } = host.source;
    let release;
    host.source.listCalls = async (request) => {
      host.source.listCalls = listCalls;
      const page = await listCalls(request);
      await new Promise((resolve) => (release = resolve));
      return page;
    };
    const inspector = freshInspector({ source: host.source });
    const page = mount(inspector, HISTORY);
    await eventually(() => expect(release).to.be.a('function'));
    host.count = 4;
    host.reviews.set('c1', { rating: 'good' });
    host.tell();
    await firstIs(page, 'c3');
    release();
    // The late reply starts its read of the store within this task, so a read that starts in the next one ends after it.
    await sleep(0);
    const [{ review }] = await inspector.core.reader.callRows(['c1']);
    await new Promise(requestAnimationFrame);
    expect(idsIn(page)).to.deep.equal(['c3', 'c2', 'c1', 'c0']);
    expect(review.rating).to.equal('good');
  });

  it('keeps what was scrolled through when calls arrive, and shows a new review there', async () => {
    const host = backend(1000);
    const page = mount(freshInspector({ source: host.source }), HISTORY);
    const list = await find(page, '.calls');
    list.scrollTop = list.scrollHeight;
    await eventually(() => expect(idsIn(page)).to.include('c899'));
    host.count += 3;
    host.reviews.set('c899', { rating: 'bad' });
    host.tell();
    await find(page, '[data-id=c899] .toggle', /flagged/);
    list.scrollTop = 0;
    await firstIs(page, 'c1002');
  });

  it("brings one's own flags and a teammate's to the records file, and follows their changes", async () => {
    const host = backend(10);
    host.reviews.set('c2', { rating: 'bad', comment: 'From Bob', author: 'bob' });
    const inspector = freshInspector({ source: host.source });
    const files = folder();
    await inspector.syncTo(files);
    await inspector.rate('c5', 'bad', 'Mine');
    expect(said(host.reviews.get('c5'))).to.deep.equal({ rating: 'bad', comment: 'Mine' });
    const inFile = () => files.flags().map(({ comment, output }) => `${comment}: ${output[0].text}`);
    await eventually(() => expect(inFile()).to.have.members(['From Bob: answer 2', 'Mine: answer 5']));
    expect(await inspector.getRecord('c2')).to.deep.include({ author: 'bob', meta: { user: 'ann' } });
    host.reviews.delete('c5');
    host.tell();
    await eventually(() => expect(inFile()).to.deep.equal(['From Bob: answer 2']));
  });

  it("reruns a backend's call, and judges a new rating by the rerun", async () => {
    const inspector = freshInspector({ source: backend(3).source });
    const sum = { annotations: { readOnlyHint: true }, run: () => say('mended') };
    await inspector.connect({ name: 's', transport: serverWith({ sum }) });
    await inspector.rate('c1', 'bad');
    expect(await inspector.rerun('c1')).to.deep.include({
      change: 'changed',
      output: say('mended').content,
      rating: 'bad',
    });
    await inspector.rate('c1', 'good');
    expect(await inspector.rerun('c1')).to.deep.include({ change: 'same', rating: 'good' });
    expect((await rejection(inspector.getRecord('nope'))).message).to.contain('no record "nope"');
  });

  it('drops a flagged call that the backend redacts or deletes, even after a rerun', async () => {
    let result = say('card 4111');
    const host = backend(3, () => ({ result }));
    const inspector = freshInspector({ source: host.source });
    await inspector.connect({ name: 's', transport: serverWith({ sum: { run: () => say('x') } }) });
    await inspector.rate('c2', 'bad');
    await inspector.rerun('c2');
    const page = mount(inspector, `${HISTORY}<mcp-call call-id="c2" open></mcp-call><mcp-flagged></mcp-flagged>`);
    await shows(await open(page, 'c2'), 'card 4111');
    result = say('[redacted]');
    host.tell();
    await shows(await find(page, 'mcp-call'), '[redacted]');
    await eventually(() =>
      expect(textOf(all(page, 'mcp-history')[0]))
        .to.contain('[redacted]')
        .and.not.contain('4111'),
    );
    host.count = 2;
    host.reviews.clear();
    host.tell();
    await shows(page, 'There is no call "c2"');
    await shows(page, '0 flagged');
  });

  it('leaves nothing of one user for the next, on the screen or the disk', async () => {
    const hers = backend(3, () => ({ result: say('private result') }));
    const inspector = withSource(hers.source);
    await inspector.connect({ name: 's', transport: serverWith({ sum: { run: () => say('private answer') } }) });
    const page = mount(
      inspector,
      `${HISTORY}<mcp-tools tool="sum"><mcp-history tool></mcp-history></mcp-tools><mcp-flagged></mcp-flagged><mcp-log></mcp-log>`,
    );
    await inspector.rate('c1', 'bad', 'private comment');
    await inspector.callTool({ tool: 'sum', input: { text: 'private input' } });
    inspector.use(workbenchOf).saveDraft({ server: 's', name: 'sum' }, '{"a":"private draft"}');
    const list = await find(page, 'mcp-history');
    list.filter = {};
    const search = await find(page, '[aria-label="Search calls"]');
    search.value = 'private search';
    search.dispatchEvent(new Event('input'));
    await shows(page, 'private answer');
    await shows(page, 'private comment');

    getInspector(storeNameOf(inspector), { source: backend(2).source });
    await new Promise(requestAnimationFrame);
    expect(textOf(page)).not.to.contain('private');
    await shows(await open(page, 'c1'), 'answer 1');
    await shows(page, '0 flagged');
    expect(JSON.stringify([textOf(page), list.filter, { ...localStorage }, { ...sessionStorage }])).not.to.contain(
      'private',
    );
    expect((await indexedDB.databases()).map(({ name }) => name).join()).not.to.contain(storeNameOf(inspector));
    await inspector.callTool({ tool: 'sum', input: { text: 'his own' } });
    await shows(page, 'his own');
  });

  it('downloads every flag that it shows', async () => {
    const host = backend(100);
    for (let n = 0; n < 64; n++) host.reviews.set(`c${n}`, { rating: 'bad', comment: `No ${n}`, author: 'bob' });
    const inspector = freshInspector({ source: host.source });
    await shows(mount(inspector, '<mcp-flagged></mcp-flagged>'), '64 flagged');
    const { records } = parseRecordsFile(await (await inspector.sync()).exportText());
    expect(records).to.have.length(64);
    expect(records[9]).to.deep.include({
      comment: 'No 9',
      author: 'bob',
      priority: 10,
      output: say('answer 9').content,
    });
  });

  it('offers nothing that it cannot do', async () => {
    const { source } = backend(3);
    const page = mount(freshInspector({ source: { ...source, saveReview: undefined } }), HISTORY);
    await open(page, 'c1');
    const buttons = all(page, 'button').map(textOf);
    expect(buttons).to.include('Copy');
    for (const name of ['Good', 'Bad', 'Delete', 'Import calls', 'Export calls']) expect(buttons).not.to.include(name);
    expect(() => freshInspector({ source: { listCalls() {} } })).to.throw('source.getCall must be a function');
  });
});
