import { expect } from 'chai';
import sinon from 'sinon';
import {
  all,
  click,
  connected,
  eventually,
  find,
  focused,
  freshInspector,
  mount,
  press,
  say,
  textOf,
  storeOf,
} from '../../support/in-browser.mjs';
import { entries, entry, openRaw } from '../../support/stored.mjs';

const idsIn = (page) => all(page, '[part=row]').map((row) => row.dataset.id);
const shows = (page, ids) => eventually(() => expect(idsIn(page)).to.eql(ids));
const cellsOf = (page) => all(page, 'tbody tr').map((row) => [...row.cells].map(textOf));

async function set(page, label, value) {
  const field = await find(page, 'select, input', label);
  await eventually(() => expect(Object.assign(field, { value }).value).to.equal(value));
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type));
}

async function dashboard(calls, options) {
  const inspector = freshInspector(options);
  await inspector.importCalls(calls);
  const page = mount(inspector, '<mcp-sessions-table></mcp-sessions-table><mcp-history></mcp-history>');
  return { inspector, page };
}

describe('the history of all calls', () => {
  it('keeps the hints in a narrow row, within 30% of it', async () => {
    const annotations = { readOnlyHint: true, destructiveHint: true, idempotentHint: true, openWorldHint: true };
    const { page } = await dashboard([entry(0, { annotations })]);
    page.querySelector('mcp-history').style.width = '320px';
    const row = await find(page, '[part=row]');
    await eventually(() => {
      const widthOf = (element) => element.getBoundingClientRect().width;
      expect(all(row, '[part=badge]').filter(widthOf)).to.have.length(4);
      expect(widthOf(row)).to.be.within(1, 320);
      expect(widthOf(all(row, 'mcp-annotation-badges')[0])).to.be.at.most(0.3 * widthOf(row));
    });
  });

  it('shows how far the import of a file has come', async () => {
    const { inspector, page } = await dashboard([entry(0)]);
    const files = new DataTransfer();
    files.items.add(new File([JSON.stringify(entries(1300))], 'calls.json'));
    const picker = sinon.stub(HTMLInputElement.prototype, 'click').callsFake(function pick() {
      Object.assign(this, { files: files.files }).dispatchEvent(new Event('change'));
    });
    // The import waits for its second batch until the progress has been seen.
    const store = storeOf(inspector);
    const { promise, resolve } = Promise.withResolvers();
    const save = store.importCalls.bind(store);
    sinon
      .stub(store, 'importCalls')
      .callsFake((...batch) => promise.then(() => save(...batch)))
      .onFirstCall()
      .callsFake(save);
    await click(page, 'Import calls').finally(() => picker.restore());
    await find(page, '[role=status]', 'Importing 1,300 calls…');
    await eventually(() => expect(all(page, 'progress')[0].position).to.be.within(0.001, 0.999));
    resolve();
    await eventually(() => expect(textOf(page)).to.contain('Imported 1,299 calls'));
  });

  it('filters by each facet, and searches arguments, results and comments', async () => {
    const { inspector, page } = await dashboard([
      entry(0, { sessionId: 'other', server: 't' }),
      entry(1, { toolName: 'wipe', annotations: { destructiveHint: true }, input: { path: 'C:\\Tmp' } }),
      entry(2, { result: { ...say('He said "NO"'), isError: true } }),
      entry(3),
    ]);
    await inspector.rate('c3', 'bad', 'off by one');
    for (const [label, value, ids] of [
      ['Filter by session', 'other', ['c0']],
      ['Filter by server', 't', ['c0']],
      ['Filter by tool', 'wipe', ['c1']],
      ['Filter by status', 'failed', ['c2']],
      ['Filter by rating', 'bad', ['c3']],
      ['Filter by rating', 'unrated', ['c2', 'c1', 'c0']],
      ['Filter by hint', 'destructiveHint', ['c1']],
      ['Search calls', 'c:\\tmp', ['c1']],
      ['Search calls', 'said "no"', ['c2']],
      ['Search calls', 'by one', ['c3']],
      ['Search calls', 'text', []],
    ]) {
      await shows(page, ['c3', 'c2', 'c1', 'c0']);
      await set(page, label, value);
      await shows(page, ids);
      await click(page, 'Clear filters');
    }
  });

  it('searches the calls that a filter left, when others lie between them', async () => {
    const { page } = await dashboard([
      entry(0),
      entry(1, { toolName: 'wipe' }),
      entry(2),
      entry(3, { result: say('no') }),
    ]);
    await set(page, 'Filter by tool', 'sum');
    await set(page, 'Search calls', 'answer');
    await shows(page, ['c2', 'c0']);
  });

  it('renders few rows of many, reaches the oldest by keyboard, and finds it by search', async () => {
    const { page } = await dashboard(entries(1500));
    await eventually(() => expect(textOf(page)).to.match(/1,500 calls Export/));
    (await find(page, '.toggle')).focus();
    await press('End');
    await eventually(() => expect(focused().closest('[part=row]')?.dataset.id).to.equal('c0'));
    expect(idsIn(page).length).to.be.below(150);
    await set(page, 'Search calls', 'answer 0');
    await shows(page, ['c0']);
  });

  it('keeps the row that is being read in place while new calls arrive, also past an open row', async () => {
    const { inspector, page } = await dashboard(entries(200));
    await eventually(() => expect(textOf(page)).to.include('200 calls Export'));
    (await find(page, '.toggle')).click();
    await find(page, 'mcpi-result');
    const list = await find(page, '[role=list]');
    const height = list.scrollHeight;
    list.scrollTop = 3000;
    const row = await find(page, '[data-id=c95]');
    const place = () => row.getBoundingClientRect().top - list.getBoundingClientRect().top;
    const before = place();
    await inspector.importCalls([entry(200), entry(201)]);
    await eventually(() => expect(list.scrollHeight).to.be.closeTo(height + 56, 1));
    expect(place()).to.be.closeTo(before, 1);
  });

  it('shows new calls at once, older imports in their place, and drops deleted ones', async () => {
    const { inspector, page } = await dashboard([entry(0), entry(2)]);
    await shows(page, ['c2', 'c0']);
    await inspector.importCalls([entry(3)]);
    await shows(page, ['c3', 'c2', 'c0']);
    await inspector.importCalls([entry(1)]);
    await shows(page, ['c3', 'c2', 'c1', 'c0']);
    await storeOf(inspector).hide(['c2'], Date.now() + 60_000);
    await shows(page, ['c3', 'c1', 'c0']);
    await storeOf(inspector).restore(['c2']);
    await shows(page, ['c3', 'c2', 'c1', 'c0']);
  });

  it('keeps an open row when rating it takes it out of the filter', async () => {
    const { inspector, page } = await dashboard(entries(3));
    await inspector.rate('c0', 'good');
    await set(page, 'Filter by rating', 'unrated');
    await shows(page, ['c2', 'c1']);
    (await find(page, '.toggle')).click();
    await click(page, 'Bad');
    await eventually(() => expect(focused().ariaPressed).to.equal('true'));
    await inspector.rate('c1', 'good');
    await shows(page, ['c2']);
    expect(focused().ariaPressed).to.equal('true');
  });

  it('says on an older row which answer a rating is about', async () => {
    const { page } = await dashboard([entry(0), entry(1, { rerunOf: 'c0', result: say('Fixed') })]);
    await shows(page, ['c1', 'c0']);
    all(page, '.toggle')[1].click();
    await eventually(() =>
      expect(textOf(page)).to.match(/Good and Bad rate this record's newer answer, from .*: Fixed/),
    );
    await click(page, 'Good');
    const ratings = () => all(page, '.c-rating > :last-child[role=img]').map(({ ariaLabel }) => ariaLabel);
    await eventually(() => expect(ratings()).to.eql(['Rated good', 'Another call of this record is rated good']));
  });

  it('rates any row, and reruns it only when its server is connected', async () => {
    const inspector = await connected();
    await inspector.importCalls([entry(0, { server: 'gone', toolName: 'far' })]);
    const page = mount(inspector, '<mcp-history></mcp-history>');
    (await find(page, '.toggle')).click();
    await click(page, 'Bad');
    await find(page, '[role=img]', 'Rated bad');
    expect((await find(page, 'button', 'Rerun')).dataset.tip).to.equal('Connect gone first.');
    await click(page, 'Delete');
    await inspector.importCalls([entry(1)]);
    await shows(page, ['c1']);
    (await find(page, '.toggle')).click();
    await click(page, 'Rerun');
    await eventually(() => expect(idsIn(page)).to.have.length(2));
  });
});

describe('<mcp-sessions-table>', () => {
  it('shows the latest sessions with their totals, and no padding', async () => {
    const sessionEndedAt = '2026-03-03T12:15:00Z';
    const { inspector, page } = await dashboard([entry(0, { tokens: 1200, sessionEndedAt, clientName: undefined })]);
    await eventually(() => expect(cellsOf(page)).to.have.length(1));
    expect(cellsOf(page)[0].toSpliced(3, 1)).to.eql(['Closed', 'Unknown', 's', '2d 3h 15m', '1', '1,200']);
    await inspector.importCalls(entries(13, (n) => ({ sessionId: `s${n}`, clientName: `client ${n}` })));
    await eventually(() =>
      expect(cellsOf(page).map((cells) => cells[1]))
        .to.have.length(10)
        .and.include('client 12'),
    );
    page.firstChild.setAttribute('limit', '2');
    await eventually(() => expect(cellsOf(page).map((cells) => cells[1])).to.eql(['client 12', 'client 11']));
  });

  it('shows an empty active session in the panel alone, with an empty history, and closes it at once', async () => {
    const inspector = await connected();
    const page = mount(inspector, '<mcp-sessions-table></mcp-sessions-table>');
    await eventually(() => expect(textOf(page)).to.equal('No sessions yet.'));
    page.append(Object.assign(document.createElement('mcp-inspector'), { inspector }));
    await click(page, 'Sessions');
    (await find(page, 'tbody tr')).click();
    await eventually(() => expect(textOf(page)).to.include('This session has made no calls'));
    expect(cellsOf(page)[0]).to.include.members(['Active', '0']);
    await inspector.disconnect();
    await eventually(() => expect(cellsOf(page)[0][0]).to.equal('Closed'));
  });

  it("refreshes an active session's elapsed time when the page is seen again", async () => {
    const startedAt = new Date().toISOString();
    const { page } = await dashboard([entry(0, { startedAt, sessionEndedAt: null })]);
    await find(page, 'tbody tr');
    const { now } = Date;
    Date.now = () => now() + 2 * 3_600_000;
    document.dispatchEvent(new Event('visibilitychange'));
    await page.firstChild.updateComplete;
    Date.now = now;
    expect(cellsOf(page)[0][4]).to.equal('2h 0m');
  });

  it('filters the history on Enter, unless the host cancels the event', async () => {
    const { page } = await dashboard([entry(0, { sessionId: 'a' }), entry(1, { sessionId: 'b' })]);
    const picked = [];
    page.addEventListener('mcp-session-select', (event) => {
      if (picked.push(event.detail.sessionId) === 2) event.preventDefault();
    });
    (await find(page, 'tbody tr')).focus();
    await press('Enter');
    await shows(page, ['c1']);
    await press('ArrowDown');
    await press('Enter');
    await eventually(() => expect(picked).to.eql(['b', 'a']));
    expect((await find(page, 'select', 'Filter by session')).value).to.equal('b');
  });

  it('clears the filter with a notice when its session is pruned', async () => {
    const { inspector, page } = await dashboard([entry(0, { sessionId: 'a' })], { maxSessions: 1 });
    (await find(page, 'tbody tr')).click();
    await find(page, 'button', 'Clear filters');
    await inspector.importCalls([entry(1, { sessionId: 'b' })]);
    await eventually(() => expect(textOf(page)).to.include('its filter was cleared'));
    await shows(page, ['c1']);
  });

  it('says so, and fires nothing, when the picked session is gone', async () => {
    const { inspector, page } = await dashboard([entry(0)]);
    const row = await find(page, 'tbody tr');
    let fired = 0;
    page.addEventListener('mcp-session-select', () => fired++);
    const db = await openRaw(inspector);
    await db.clear('sessions');
    db.close();
    row.click();
    await eventually(() => expect(textOf(page)).to.include('That session no longer exists'));
    expect(fired).to.equal(0);
  });
});
