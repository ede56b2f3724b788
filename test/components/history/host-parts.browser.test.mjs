import { expect } from 'chai';
import {
  all,
  click,
  eventually,
  find,
  freshInspector,
  mount,
  say,
  serverWith,
  textOf,
} from '../../support/in-browser.mjs';
import { entry } from '../../support/stored.mjs';

const idsIn = (page) => all(page, '[part=row]').map(({ dataset }) => dataset.id);
const lists = (page, ids) => eventually(() => expect(idsIn(page)).to.eql(ids));
const shows = (page, text) => eventually(() => expect(textOf(page)).to.contain(text));

async function history(columns, options) {
  const inspector = freshInspector(options);
  const at = (day) => `2026-03-0${day}T23:30:00Z`;
  await inspector.importCalls(
    [1, 2, 3].map((n) => entry(n, { startedAt: at(n), meta: { user: { name: n < 3 ? 'ann' : 'bob' }, n } })),
  );
  const page = mount(inspector, '<mcp-history style="height:900px"></mcp-history>');
  const list = Object.assign(page.firstChild, { columns });
  await lists(page, ['c3', 'c2', 'c1']);
  return { inspector, page, list };
}

describe("a host's own parts of the history", () => {
  it('are columns, whose text stays text and whose controls do not open the row', async () => {
    const pressed = [];
    const button = ({ id }) =>
      Object.assign(document.createElement('button'), { textContent: `Refund ${id}`, onclick: () => pressed.push(id) });
    const { page } = await history([
      { id: 'note', title: '<i>Note</i>', render: ({ meta }) => `<img src=x> ${meta.n}` },
      { id: 'meta.user.name', title: 'Customer' },
      { id: 'refund', render: button },
      { id: 'broken', render: ({ meta }) => meta.absent.part },
    ]);
    await shows(page, '<i>Note</i> Customer refund');
    await shows(page, '<img src=x> 3 bob Refund c3 Column "broken" failed');
    await click(page, 'Refund c2');
    expect(pressed).to.eql(['c2']);
    expect(all(page, 'img, i')).to.eql([]);
    expect(all(page, '[part=row]').some(({ open }) => open)).to.equal(false);
  });

  it('are a drawer, which keeps the row shut', async () => {
    const { page, list } = await history();
    const heard = [];
    page.addEventListener('mcp-call-select', (event) => (event.preventDefault(), heard.push(event.detail.id)));
    const row = await find(page, '[data-id=c2]');
    for (let press = 0; press < 2; press++) (await find(row, '.toggle')).click();
    expect([heard, row.open, list.selected]).to.eql([['c2', 'c2'], false, null]);
  });

  it('filter by meta, from the host and from an open row', async () => {
    const { inspector, page, list } = await history('tool meta.user.name');
    list.filter = { meta: { n: 2 } };
    await lists(page, ['c2']);
    await click(page, 'n: 2: remove');
    (await find(await find(page, '[data-id=c1]'), '.toggle')).click();
    await click(page, 'Only user.name: ann');
    await lists(page, ['c2', 'c1']);
    expect(list.filter).to.eql({ meta: { 'user.name': 'ann' } });
    expect((await inspector.stats(list.filter))[0].calls).to.equal(2);
  });

  it("filter by a range of dates in the page's time zone", async () => {
    const { page, list } = await history(undefined, { timeZone: 'Asia/Tokyo' });
    await click(page, 'Dates');
    await find(page, '[type=datetime-local]');
    for (const [at, value] of ['2026-03-03T00:00', '2026-03-04T00:00'].entries()) {
      Object.assign(all(page, '[type=datetime-local]')[at], { value }).dispatchEvent(new Event('change'));
    }
    await lists(page, ['c2']);
    expect(list.filter).to.eql({ from: '2026-03-02T15:00:00.000Z', to: '2026-03-03T15:00:00.000Z' });
  });

  it('are an editor. Without one, Edit opens the arguments under the row', async () => {
    const { inspector, page } = await history();
    await inspector.connect({ name: 's', transport: serverWith({ sum: { run: ({ a }) => say(`again ${a}`) } }) });
    const row = await find(page, '[data-id=c2]');
    (await find(row, '.toggle')).click();
    const heard = [];
    page.addEventListener('mcp-call-edit', (event) => (event.preventDefault(), heard.push(event.detail)), {
      once: true,
    });
    await click(row, 'Edit');
    await eventually(() => expect(heard).to.eql([{ id: 'c2', server: 's', toolName: 'sum', input: '{"a":2}' }]));
    expect(all(row, 'mcpi-runner-view')).to.eql([]);
    await click(row, 'Edit');
    await click(row, /^Execute/);
    await shows(page, 'again 2');
  });
});
