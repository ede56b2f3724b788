import { expect } from 'chai';
import { backend, said, setSource, withSource } from '../../support/backend.mjs';
import { all, click, eventually, find, mount, rejection, say, serverWith, textOf } from '../../support/in-browser.mjs';
import { reviewingOf } from '../../../src/inspector/reviews/reviewing.ts';
import { entry } from '../../support/stored.mjs';

const CALL = '<mcp-call call-id="c1" open></mcp-call>';
const shows = (page, text) => eventually(() => expect(textOf(page)).to.contain(text));
const holds = (host, id, review) => eventually(() => expect(said(host.reviews.get(id))).to.eql(review));
const down = () => Promise.reject(new Error('503 from upstream'));

/** All in one task, as fast typing under load arrives. */
function typeInto(box, text) {
  for (const letter of text) {
    box.value += letter;
    box.dispatchEvent(new Event('input'));
  }
}

describe("a review of a source's call", () => {
  it('survives an outage and a change of route, visibly unsaved, until it is retried', async () => {
    const host = backend(3);
    const { saveReview } = host.source;
    host.source.saveReview = down;
    const inspector = withSource(host.source);
    const page = mount(inspector, CALL);
    const heard = [];
    page.addEventListener('mcp-review', ({ detail }) => heard.push(detail));
    typeInto(await find(page, 'textarea'), 'Wrong total');
    await click(page, 'Bad');
    await shows(page, 'Not saved. 503 from upstream');
    const { reviews, message } = await rejection(inspector.flush());
    expect(reviews).to.have.length(1);
    expect(reviews[0]).to.include({ id: 'c1', rating: 'bad', comment: 'Wrong total' });
    expect(message).to.equal('The review was not saved. 503 from upstream');
    expect(heard).to.eql([]);

    page.innerHTML = '<mcp-sessions-table></mcp-sessions-table>';
    await shows(page, '1 review is not saved.');
    host.source.saveReview = saveReview;
    await click(page, 'Retry all');
    await holds(host, 'c1', { rating: 'bad', comment: 'Wrong total' });
    await eventually(() => expect(textOf(page)).not.to.contain('not saved'));
    expect(heard).to.eql([{ id: 'c1', rating: 'bad', comment: 'Wrong total' }]);
  });

  for (const [how, leave] of [
    ['erase()', (inspector) => void inspector.erase()],
    ['a new source', (inspector) => setSource(inspector, backend(3).source)],
  ]) {
    it(`reaches the old source whole and at once on ${how}`, async () => {
      const host = backend(3);
      const inspector = withSource(host.source);
      const page = mount(inspector, CALL);
      typeInto(await find(page, 'textarea'), 'Typed to the end');
      leave(inspector);
      expect(host.reviews.get('c1').comment).to.equal('Typed to the end');
      await inspector.flush();
      expect(host.saves).to.eql(['c1']);
    });
  }

  it('is not tried again at a logout, when the next user may be signed in', async () => {
    const host = backend(3);
    const { saveReview } = host.source;
    host.source.saveReview = down;
    const inspector = withSource(host.source);
    await rejection(inspector.rate('c1', 'bad'));
    host.source.saveReview = saveReview;
    const next = backend(3);
    setSource(inspector, next.source);
    await inspector.flush();
    expect([host.saves, next.saves]).to.eql([[], []]);
  });

  it("shows a teammate's review live, and keeps a stale edit in its box until the user decides", async () => {
    const host = backend(3);
    const page = mount(withSource(host.source), CALL);
    const box = await find(page, 'textarea');
    host.reviews.set('c1', { rating: 'bad', comment: 'First', author: 'bob' });
    host.tell();
    await eventually(() => expect(box.value).to.equal('First'));
    host.reviews.set('c1', { rating: 'bad', comment: 'Second', author: 'bob' });
    typeInto(box, ', mine');
    await shows(page, 'bob changed it meanwhile. It now says: Bad, “Second”');
    expect([box.value, host.saves]).to.eql(['First, mine', []]);
    await click(page, 'Save mine');
    await holds(host, 'c1', { rating: 'bad', comment: 'First, mine' });

    host.reviews.set('c1', { rating: 'bad', comment: 'Third', author: 'bob' });
    typeInto(box, '!');
    await click(page, 'Keep theirs');
    await eventually(() => expect(box.value).to.equal('Third'));
  });

  it("keeps a teammate's comment that came unseen, and does not take their flag back", async () => {
    const host = backend(3);
    const page = mount(withSource(host.source), CALL);
    await find(page, 'textarea');
    host.reviews.set('c1', { rating: 'bad', comment: 'From Bob' });
    await click(page, 'Bad');
    await eventually(() => expect(host.saves).to.eql(['c1']));
    await holds(host, 'c1', { rating: 'bad', comment: 'From Bob' });
  });

  it('hands the backend a call that the page made, and says so if the backend does not take it', async () => {
    const host = backend(3);
    const inspector = withSource(host.source);
    await inspector.connect({ name: 's', transport: serverWith({ sum: { run: () => say('3') } }) });
    const { id } = await inspector.callTool({ tool: 'sum' });
    host.source.saveReview = async (id, review) => void (isLogged && host.reviews.set(id, review));
    let isLogged = false;
    expect((await rejection(inspector.rate(id, 'bad', 'Too early'))).message).to.contain('does not have this call yet');

    const { listCalls, getCall } = host.source;
    const late = () => entry(9, { id, review: host.reviews.get(id) ?? null });
    host.source.listCalls = async (request) => ({ calls: [late(), ...(await listCalls(request)).calls] });
    host.source.getCall = async (wanted) => (wanted === id ? late() : getCall(wanted));
    isLogged = true;
    mount(inspector, '<mcp-history></mcp-history>');
    await holds(host, id, { rating: 'bad', comment: 'Too early' });

    const given = [];
    host.source.saveReview = async (_id, _review, { call, previous }) => void given.push({ call, previous });
    const other = await inspector.callTool({ tool: 'sum', input: { a: 1 } });
    await inspector.rate(other.id, 'bad');
    expect(given[0].previous).to.eql({ rating: null, comment: '' });
    expect(given[0].call).to.deep.include({ id: other.id, toolName: 'sum', input: '{"a":1}', result: say('3') });
  });

  it('keeps the order of flags in the backend', async () => {
    const host = backend(5);
    const inspector = withSource(host.source);
    for (const id of ['c3', 'c1', 'c2']) await inspector.rate(id, 'bad');
    await inspector.use(reviewingOf).move('c2', 'c3', ['c3', 'c1', 'c2']);
    await inspector.flush();
    const page = mount(withSource(host.source), '<mcp-flagged></mcp-flagged>');
    await eventually(() => expect(all(page, '[part=row]').map(({ record }) => record.id)).to.eql(['c2', 'c3', 'c1']));
  });

  it("shows an agent's proposal on its flag, to be accepted", async () => {
    const proposal = { note: 'Counts the quantity', testId: 'total', proposedAt: '2026-03-01T10:00:00Z' };
    const host = backend(3, () => ({ proposal }));
    host.reviews.set('c1', { rating: 'bad', comment: 'Too low' });
    const page = mount(withSource(host.source), '<mcp-flagged></mcp-flagged>');
    await shows(page, 'The agent proposes: Counts the quantity');
    await click(page, 'Accept');
    await holds(host, 'c1', { rating: 'good', comment: 'Too low' });
    await shows(page, '0 flagged');
  });
});
