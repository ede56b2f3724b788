import { expect } from 'chai';
import { all, click, eventually, find, freshInspector, mount, say, textOf } from '../../support/in-browser.mjs';
import { entries, entry } from '../../support/stored.mjs';

const idsIn = (page) => all(page, '[part=row]').map((row) => row.dataset.id);
const shows = (page, ids) => eventually(() => expect(idsIn(page)).to.eql(ids));
const says = (page, text) => eventually(() => expect(textOf(page)).to.include(text));

async function listing(calls, markup = '<mcp-history></mcp-history>') {
  const inspector = freshInspector();
  await inspector.importCalls(calls);
  const page = mount(inspector, markup);
  const events = [];
  for (const type of ['mcp-filter-change', 'mcp-call-select'])
    page.addEventListener(type, ({ detail }) => events.push(detail));
  return { page, events, history: page.querySelector('mcp-history') };
}

const showsOpen = (page, id) =>
  eventually(async () => {
    const list = (await find(page, '[role=list]', 'Calls')).getBoundingClientRect();
    const open = all(page, `[data-id=${id}] .toggle[aria-expanded=true]`)[0].getBoundingClientRect();
    expect(open.top).to.be.within(list.top, list.bottom);
  });

describe('a history that a router owns', () => {
  it('takes a filter, ignores an equal one, and reads as what the user chose', async () => {
    const calls = [...entries(3), entry(3, { sessionId: 'other' })];
    const { page, history, events } = await listing(calls, '<mcp-history session="session"></mcp-history>');
    history.filter = { from: calls[1].startedAt };
    await shows(page, ['c2', 'c1']);
    const { filter } = history;
    history.filter = { from: calls[1].startedAt };
    expect(history.filter).to.equal(filter);
    await click(page, 'Clear filters');
    await shows(page, ['c3', 'c2', 'c1', 'c0']);
    expect([history.session, history.getAttribute('session'), events]).to.eql([undefined, null, [{ filter: {} }]]);
    history.filter = { status: 'error' };
    await says(page, 'filter.status must be one of');
    await shows(page, []);
  });

  it('scrolls to the selected call, and keeps an open row in view when the filter is cleared', async () => {
    const { page, history, events } = await listing(entries(200));
    history.selected = 'c120';
    await showsOpen(page, 'c120');
    history.filter = { search: 'answer 20' };
    (await find(page, '[data-id=c20] .toggle')).click();
    await click(page, 'Clear filters');
    await says(page, '200 calls');
    await showsOpen(page, 'c20');
    expect([history.selected, events[0]]).to.eql(['c20', { id: 'c20' }]);
  });

  it('shows the chosen columns, with true dates and tokens', async () => {
    const call = entry(0, { startedAt: '2019-06-15T12:00:00.123Z', tokens: 1200, meta: { user: { name: 'Ada' } } });
    const { page } = await listing(
      [call],
      '<mcp-history columns="client server meta.user.name tokens time"></mcp-history>',
    );
    await eventually(() => expect(textOf(page)).to.match(/sum agent s Ada 1,200 .*2019.*00\.123/));
  });

  it('offers the servers of calls with no session, and of a session that spans two', async () => {
    const { page } = await listing([
      entry(0, { sessionId: undefined, server: 'lone' }),
      entry(1),
      entry(2, { server: 't' }),
    ]);
    const { options } = await find(page, 'select', 'Filter by server');
    await eventually(() => expect([...options].map(({ value }) => value)).to.eql(['', 'lone', 's', 't']));
  });
});

describe('what a session cost', () => {
  it('leads from the slowest tool to its slowest call, and from there to its neighbours', async () => {
    const calls = entries(6, (n) => ({ toolName: n % 2 ? 'slow' : 'quick', durationMs: [1, 500, 2, 900, 3, 100][n] }));
    const { page } = await listing(calls, '<mcp-stats></mcp-stats><mcp-history></mcp-history>');
    await says(page, 'Slowest: slow, p95 900 ms');
    await click(page, 'p95');
    await click(page, 'slow');
    await shows(page, ['c3', 'c1', 'c5']);
    await says(page, '3 calls of 1 tool');
    (await find(page, '.toggle')).click();
    await click(page, 'Show in context');
    await shows(page, ['c5', 'c4', 'c3', 'c2', 'c1', 'c0']);
  });

  it("shows all of a session's calls after a row of the statistics", async () => {
    const calls = entries(4, (n) => ({ toolName: n % 2 ? 'odd' : 'even' }));
    const tags = '<mcp-sessions-table></mcp-sessions-table><mcp-stats></mcp-stats><mcp-history></mcp-history>';
    const { page } = await listing(calls, tags);
    await click(page, 'odd');
    await shows(page, ['c3', 'c1']);
    (await find(page, '[part=session]')).click();
    await shows(page, ['c3', 'c2', 'c1', 'c0']);
  });

  it('counts 31 sessions, keeps an old active one, and reaches all', async () => {
    const calls = entries(31, (n) => ({ sessionId: `s${n}`, result: say('x'), ...(!n && { sessionEndedAt: null }) }));
    const { page } = await listing(calls, '<mcp-sessions-table></mcp-sessions-table>');
    await says(page, '10 of 31 sessions');
    await says(page, 'Active');
    await click(page, 'Show all');
    await eventually(() => expect(all(page, 'tbody tr')).to.have.length(31));
  });
});
