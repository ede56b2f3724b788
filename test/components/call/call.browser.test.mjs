import { expect } from 'chai';
import { all, click, connected, eventually, find, freshInspector, mount, say } from '../../support/in-browser.mjs';
import { storeNameOf, textOf, type } from '../../support/in-browser.mjs';

const CALL = {
  id: 'c1',
  toolName: 'quote',
  input: { sku: '<b>MUG</b>' },
  result: say('18.50'),
  startedAt: '2026-01-05T10:00:00Z',
};

function shown(inspector, markup, properties) {
  const page = mount(inspector, markup);
  const reviews = [];
  page.addEventListener('mcp-review', ({ detail }) => reviews.push(detail));
  return { tag: Object.assign(page.querySelector('mcp-call'), properties), reviews };
}

const isPressed = async (tag, name) => (await find(tag, 'button', name)).getAttribute('aria-pressed') === 'true';

describe('<mcp-call>', () => {
  it('shows and reviews a given call without opening a database', async () => {
    const inspector = freshInspector();
    const { tag, reviews } = shown(inspector, '<mcp-call></mcp-call>', { call: CALL });
    await click(tag, /^quote.*<b>MUG/);
    await find(tag, 'mcpi-result', /18\.50/);
    expect(tag.open).to.equal(true);
    await click(tag, 'Bad');
    (await find(tag, 'textarea')).focus();
    await type('56');
    expect(reviews).to.deep.equal(['', '5', '56'].map((comment) => ({ id: 'c1', rating: 'bad', comment })));
    const names = (await indexedDB.databases()).map(({ name }) => name);
    expect(names.filter((name) => name.includes(storeNameOf(inspector)))).to.deep.equal([]);
  });

  it("keeps the user's rating when a framework passes the same call again, and takes the host's new one", async () => {
    const { tag } = shown(freshInspector(), '<mcp-call></mcp-call>', { call: CALL });
    await click(tag, 'Bad');
    expect(tag.shadowRoot.querySelector('mcpi-call-view').shadowRoot.activeElement.localName).to.equal('textarea');
    tag.call = { ...CALL, durationMs: 77 };
    await find(tag, 'span', '77 ms');
    expect(await isPressed(tag, 'Bad')).to.equal(true);
    tag.call = { ...CALL, review: { rating: 'good', comment: 'Fine', author: 'support' } };
    await find(tag, 'p', 'Reviewed by support');
    expect(await isPressed(tag, 'Good')).to.equal(true);
    tag.call = { ...CALL, id: 'c2' };
    await eventually(async () => expect(await isPressed(tag, 'Good')).to.equal(false));
  });

  it('names the faulty field of a given call', async () => {
    const { tag } = shown(freshInspector(), '<mcp-call></mcp-call>', { call: { ...CALL, startedAt: 'soon' } });
    await find(tag, '[role=alert]', /call\.startedAt/);
  });

  it('stores the review of a call by its id, and follows the store', async () => {
    const inspector = await connected();
    const { id } = await inspector.callTool({ tool: 'sum', input: { a: 20, b: 22 } });
    const { tag, reviews } = shown(inspector, `<mcp-call call-id="${id}" open></mcp-call>`);
    await find(tag, 'mcpi-result', /42/);
    await click(tag, 'Bad');
    await eventually(() => expect(reviews).to.deep.equal([{ id, rating: 'bad', comment: '' }]));
    expect((await inspector.getRecord(id)).rating).to.equal('bad');
    await inspector.rate(id, 'good');
    await eventually(async () => expect(await isPressed(tag, 'Good')).to.equal(true));
  });

  it('shows the latest output too, since a rating is about that one', async () => {
    let count = 0;
    const inspector = await connected({ next: { run: () => say(`Answer ${++count}`) } });
    const { id } = await inspector.callTool({ tool: 'next' });
    const { tag } = shown(inspector, `<mcp-call call-id="${id}" open></mcp-call>`);
    await find(tag, 'mcpi-result', /^Output.*Answer 1/);
    await inspector.rerun(id);
    await find(tag, 'b', 'Has a rerun');
    await find(tag, 'mcpi-result', /^Latest output.*Answer 2/);
    await find(tag, 'mcpi-result', /^Output.*Answer 1/);
  });

  it('waits for a call that has not come yet, and shows a viewer its review as text', async () => {
    const inspector = freshInspector();
    const { tag } = shown(inspector, '<mcp-call call-id="c1" actions=""></mcp-call>');
    await find(tag, 'p', /There is no call "c1"/);
    await inspector.importCalls([{ ...CALL, review: { rating: 'bad', comment: 'Too low' } }]);
    await eventually(() => expect(textOf(tag)).to.match(/Rated bad.*Too low/));
    expect(all(tag, 'button:not(.toggle), textarea')).to.deep.equal([]);
  });
});
