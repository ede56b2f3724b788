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

const HISTORY = '<mcp-history style="height:500px"></mcp-history>';
const idsIn = (page) => all(page, '[part=row]').map(({ dataset }) => dataset.id);
const shows = (page, text) => eventually(() => expect(textOf(page)).to.contain(text));
const firstIs = (page, id) => eventually(() => expect(idsIn(page)[0]).to.equal(id));

/** A backend with calls c0 to c<count - 1>, made up when asked for. Its lists leave results out. */
function backend(count) {
  const self = { count, reviews: new Map(), asked: [], listeners: new Set() };
  const callOf = (n) => entry(n, { review: self.reviews.get(`c${n}`) ?? null, meta: { user: 'ann' } });
  self.tell = () => self.listeners.forEach((listener) => listener());
  self.source = {
    async listCalls({ filter, cursor = self.count, limit }) {
      self.asked.push({ filter, cursor });
      const rated = [...self.reviews].filter(([, { rating }]) => rating === filter.rating);
      if (filter.rating) return { calls: rated.map(([id]) => callOf(Number(id.slice(1)))) };
      const calls = Array.from({ length: Math.min(limit, cursor) }, (_, at) => ({
        ...callOf(cursor - at - 1),
        result: undefined,
      }));
      return { calls, nextCursor: cursor > limit ? cursor - limit : null, total: self.count };
    },
    getCall: async (id) => (/^c\d+$/.test(id) ? callOf(Number(id.slice(1))) : null),
    listSessions: async () => [
      { id: 'session', clientName: 'agent', server: 's', startedAt: entry(0).startedAt, calls: count },
    ],
    saveReview: async (id, review) => void self.reviews.set(id, review),
    subscribe: (listener) => (self.listeners.add(listener), () => self.listeners.delete(listener)),
  };
  return self;
}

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

  it('shows a rating at once, and takes it back when the backend refuses', async () => {
    const { source } = backend(3);
    let refuse;
    source.saveReview = () => new Promise((_, reject) => (refuse = reject));
    const inspector = freshInspector({ source });
    const page = mount(inspector, HISTORY);
    const heard = [];
    page.addEventListener('mcp-review', ({ detail }) => heard.push(detail));
    const row = await open(page, 'c1');
    await click(row, 'Bad');
    await find(row, '.toggle', /flagged/);
    refuse(new Error('Viewers may not rate.'));
    await shows(page, 'The review was not saved. Viewers may not rate.');
    await find(row, '.toggle', /not rated/);
    expect(await inspector.core.store.flagged()).to.deep.equal([]);
    expect(heard).to.deep.equal([]);
  });

  it("brings one's own flags and a teammate's to the records file, and follows their changes", async () => {
    const host = backend(10);
    host.reviews.set('c2', { rating: 'bad', comment: 'From Bob', author: 'bob' });
    const inspector = freshInspector({ source: host.source });
    const files = folder();
    await inspector.syncTo(files);
    await inspector.rate('c5', 'bad', 'Mine');
    expect(host.reviews.get('c5')).to.deep.equal({ rating: 'bad', comment: 'Mine' });
    const inFile = () => files.flags().map(({ comment, output }) => `${comment}: ${output[0].text}`);
    await eventually(() => expect(inFile()).to.have.members(['From Bob: answer 2', 'Mine: answer 5']));
    expect(await inspector.getRecord('c2')).to.deep.include({ author: 'bob', meta: { user: 'ann' } });
    host.reviews.delete('c5');
    host.tell();
    await eventually(() => expect(inFile()).to.deep.equal(['From Bob: answer 2']));
  });

  it("reruns a backend's call, and reviews here a call that the backend never saw", async () => {
    const host = backend(3);
    const inspector = freshInspector({ source: host.source });
    await inspector.connect({
      name: 's',
      transport: serverWith({ sum: { annotations: { readOnlyHint: true }, run: () => say('mended') } }),
    });
    expect(await inspector.rerun('c1')).to.deep.include({ change: 'changed', output: say('mended').content });
    const { id } = await inspector.callTool({ tool: 'sum' });
    expect((await inspector.rate(id, 'bad')).rating).to.equal('bad');
    expect(host.reviews.size).to.equal(0);
    expect((await rejection(inspector.getRecord('nope'))).message).to.contain('no record "nope"');
  });

  it('keeps a review that the backend never had, and sends one that was waiting for its call', async () => {
    const host = backend(3);
    const inspector = freshInspector();
    await inspector.importCalls([entry(1, { review: { rating: 'bad', comment: 'From before' } })]);
    getInspector(storeNameOf(inspector), { source: host.source });
    await inspector.connect({ name: 's', transport: serverWith({ sum: { run: () => say('3') } }) });
    const { id } = await inspector.callTool({ tool: 'sum' });
    await inspector.rate(id, 'bad', 'Too early');
    const { listCalls, getCall } = host.source;
    const late = () => entry(9, { id, review: host.reviews.get(id) ?? null });
    host.source.listCalls = async (request) => ({ calls: [late(), ...(await listCalls(request)).calls] });
    host.source.getCall = async (wanted) => (wanted === id ? late() : getCall(wanted));
    const page = mount(inspector, HISTORY);
    await eventually(() => expect([...host.reviews]).to.deep.equal([[id, { rating: 'bad', comment: 'Too early' }]]));
    await find(await find(page, '[data-id=c1]'), '.toggle', /flagged/);
    const comments = async () => (await inspector.core.store.flagged()).map(({ review }) => review.comment);
    expect(await comments()).to.have.members(['From before', 'Too early']);
    host.reviews.delete(id);
    host.tell();
    await eventually(async () => expect(await comments()).to.deep.equal(['From before']));
  });

  it("does not overwrite a teammate's comment that came after the call was read", async () => {
    const host = backend(3);
    const row = await open(mount(freshInspector({ source: host.source }), HISTORY), 'c1');
    host.reviews.set('c1', { rating: null, comment: 'From Bob' });
    await click(row, 'Bad');
    await eventually(() => expect(host.reviews.get('c1')).to.deep.equal({ rating: 'bad', comment: 'From Bob' }));
  });

  it("takes a teammate's review that is reported while one's own is being stored", async () => {
    const host = backend(3);
    const inspector = freshInspector({ source: host.source });
    const page = mount(inspector, HISTORY);
    await firstIs(page, 'c2');
    const { store } = inspector.core;
    const rate = store.rate.bind(store);
    let finish;
    store.rate = async (...given) => {
      store.rate = rate;
      await rate(...given);
      await new Promise((resolve) => (finish = resolve));
    };
    const own = inspector.rate('c1', 'bad');
    await eventually(() => expect(finish).to.be.a('function'));
    const storedRating = async () => (await store.summaries(['c1']))[0].review.rating;
    host.reviews.set('c1', { rating: 'good', comment: '' });
    host.count += 1;
    host.tell();
    await firstIs(page, 'c3');
    expect(await storedRating()).to.equal('bad');
    finish();
    await own;
    await eventually(async () => expect(await storedRating()).to.equal('good'));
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
