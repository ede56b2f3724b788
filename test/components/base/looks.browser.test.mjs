import { expect } from 'chai';
import { getInspector } from '../../../src/index.ts';
import { all, click, connected, eventually, find, freshInspector, mount } from '../../support/in-browser.mjs';
import { say, storeNameOf, textOf } from '../../support/in-browser.mjs';

const LISTS = ['history', 'sessions-table', 'stats', 'flagged', 'log'].map((name) => `mcp-${name}`);
const OTHERS = ['tools', 'tool-runner', 'call', 'tool-card', 'tests', 'prompts', 'resources', 'servers', 'inspector'];
const markupOf = (tags, inside = '') => tags.map((tag) => `<${tag}>${inside}</${tag}>`).join('');

async function withCalls(count) {
  const inspector = freshInspector();
  const call = { sessionId: 's', toolName: 'sum', input: { a: 1 }, result: say('1'), durationMs: 1500, tokens: 12345 };
  const start = Date.parse('2020-03-04T23:30:00Z');
  await inspector.importCalls(
    Array.from({ length: count }, (_, at) => ({ ...call, id: `c${at}`, startedAt: new Date(start + at).toJSON() })),
  );
  return inspector;
}

const addRules = (rules) =>
  document.body.append(Object.assign(document.createElement('style'), { textContent: rules }));

describe('looking like the host', () => {
  afterEach(() => document.documentElement.removeAttribute('lang'));

  it("takes the page's colour scheme, unless --mcp-color-scheme says otherwise", async () => {
    const page = mount(freshInspector(), '<mcp-tool-card></mcp-tool-card>');
    const background = () => getComputedStyle(page.firstElementChild).backgroundColor;
    await find(page, 'p');
    page.style.colorScheme = 'dark';
    expect(background()).to.equal('rgb(28, 30, 34)');
    page.style.setProperty('--mcp-color-scheme', 'light');
    expect(background()).to.equal('rgb(255, 255, 255)');
  });

  it("has a width in a dialog and a flex row, and never stretches a host's column", async () => {
    const tags = [...LISTS, ...OTHERS.map((name) => `mcp-${name}`)];
    const placed = (tag) =>
      `<dialog open><${tag}></${tag}></dialog><div style="display:flex"><${tag}></${tag}></div>
      <div style="display:grid;grid-template-columns:1fr;width:320px"><div><${tag} class="narrow"></${tag}></div></div>`;
    const page = mount(await withCalls(3), tags.map(placed).join(''));
    await find(page, 'mcpi-record-row .toggle');
    await find(page, '[role=tab]');
    const isWrong = (tag) => (tag.matches('.narrow') ? tag.offsetWidth !== 320 : tag.offsetWidth < 600);
    expect([...page.querySelectorAll(tags)].filter(isWrong).map((tag) => tag.outerHTML)).to.deep.equal([]);
  });

  it('grows rows with the font, and still scrolls to the last one', async () => {
    const page = mount(
      await withCalls(300),
      '<mcp-history style="--mcp-font-size: 20px; height: 500px"></mcp-history>',
    );
    await eventually(() => expect(all(page, '[part~=row]')[0].offsetHeight).to.equal(39));
    const list = await find(page, '.virtual');
    await eventually(() => {
      list.scrollTop = 150 * 39;
      const row = all(page, '[aria-posinset="151"]')[0];
      expect(row.getBoundingClientRect().top).to.be.closeTo(list.getBoundingClientRect().top, 1);
    });
    await eventually(() => {
      list.scrollTop = list.scrollHeight;
      expect(all(page, '[data-id=c0]')).to.have.length(1);
    });
  });

  it('lets the page reach parts and the radius, however deep they lie', async () => {
    const inspector = await connected();
    await inspector.callTool({ tool: 'sum' });
    const page = mount(inspector, '<mcp-inspector style="--mcp-radius: 9px"></mcp-inspector>');
    const panel = Object.assign(page.firstElementChild, { inspector });
    addRules(`mcp-inspector::part(button) { order: 1 } mcp-inspector::part(input) { order: 2 }
      mcp-inspector::part(toolbar) { order: 3 } mcp-inspector::part(details) { order: 4 }`);
    (await find(panel, '[role=option]', /sum/)).click();
    (await find(panel, 'mcpi-record-row .toggle')).click();
    const styleOf = async (...what) => getComputedStyle(await find(panel, ...what));
    for (const name of ['Execute', 'Form', 'Raw', 'Bad']) expect((await styleOf('button', name)).order).to.equal('1');
    expect((await styleOf('input', 'Search tools')).order).to.equal('2');
    expect((await styleOf('.bar', /^Arguments/)).order).to.equal('3');
    expect((await styleOf('mcpi-record-detail')).order).to.equal('4');
    expect((await styleOf('[role=tab]')).order).to.equal('0');
    expect((await styleOf('button', 'Execute')).borderRadius).to.equal('9px');
  });

  it("shows the host's empty states, and its own never speak of tap", async () => {
    const page = mount(freshInspector(), markupOf(LISTS, '<i slot="empty">Ours</i>') + markupOf(LISTS));
    for (const own of page.querySelectorAll('i')) await eventually(() => expect(own.offsetWidth).to.be.above(0));
    for (const tag of [...page.children].slice(LISTS.length)) {
      await eventually(() => expect(textOf(tag)).to.match(/No |Nothing/));
      expect(textOf(tag)).not.to.match(/\btap\b/);
    }
  });

  it("puts the host's buttons on the card", async () => {
    const page = mount(freshInspector(), '<mcp-tool-card><button slot="actions">Try</button></mcp-tool-card>');
    page.firstElementChild.tool = { name: 'sum' };
    await eventually(() => expect(page.querySelector('button').offsetWidth).to.be.above(0));
  });

  it("writes numbers and dates in the page's language and the inspector's zone", async () => {
    const inspector = await withCalls(1);
    const setZone = (timeZone) => getInspector(storeNameOf(inspector), { timeZone });
    const page = mount(setZone('UTC'), '<mcp-history></mcp-history><mcp-sessions-table></mcp-sessions-table>');
    const shows = (pattern) =>
      eventually(() => [...page.children].forEach((tag) => expect(textOf(tag)).to.match(pattern)));
    document.documentElement.lang = 'en';
    await shows(/Mar 4, 2020.* 23:30/);
    await shows(/12,345/);
    document.documentElement.lang = 'de_DE';
    setZone('Asia/Tokyo');
    await shows(/5\. März 2020.* 08:30/);
    await shows(/12\.345/);
    document.documentElement.lang = '{{ locale }}';
    await shows(/12,345/);
    expect(() => setZone('Mars/Olympus')).to.throw('timeZone must be a name');
  });

  it('keeps code left-to-right in a right-to-left page', async () => {
    const page = mount(await connected(), '<div dir="rtl"><mcp-tool-runner tool="sum"></mcp-tool-runner></div>');
    await click(page, 'Execute');
    await click(page, 'Raw');
    const directionOf = async (...what) => getComputedStyle(await find(page, ...what)).direction;
    expect(await directionOf('.cm-content')).to.equal('ltr');
    expect(await directionOf('pre, .mono', /content/)).to.equal('ltr');
    expect(await directionOf('button', 'Execute')).to.equal('rtl');
  });
});
