import { expect } from 'chai';
import { ConnectionError, getInspector } from '../../src/index.ts';
import { Inspector } from '../../src/inspector/inspector.ts';
import { workbenchOf } from '../../src/inspector/workbench/workbench.ts';
import {
  all,
  click,
  connected,
  eventually,
  find,
  freshInspector,
  mount,
  rejection,
  say,
  serverWith,
  storeNameOf,
  storeOf,
  textOf,
} from '../support/in-browser.mjs';
import { dump, entry } from '../support/stored.mjs';

const shows = (page, text) => eventually(() => expect(textOf(page)).to.contain(text));
const webStorage = () => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]);

describe('a host that copies calls in', () => {
  it('gives reviews and meta, and replaces a call only when it says so', async () => {
    const inspector = freshInspector();
    const review = { rating: 'bad', comment: 'Wrong', author: 'ann' };
    await inspector.importCalls([entry(1, { review, meta: { user: 'u1' }, tokens: 5 })]);
    expect(await inspector.getRecord('c1')).to.deep.include({ ...review, priority: 1, meta: { user: 'u1' } });

    const newer = entry(1, { result: say('newer'), tokens: 9 });
    expect(await inspector.importCalls([{ ...newer, review: null }])).to.include({ imported: 0, skipped: 1 });
    expect(await inspector.importCalls([newer], { replace: true })).to.include({ imported: 1 });
    expect(await inspector.getRecord('c1')).to.deep.include({ ...review, output: say('newer').content });
    await inspector.importCalls([{ ...newer, review: null }], { replace: true });
    expect(await inspector.getRecord('c1'))
      .to.include({ rating: null, comment: '' })
      .and.not.have.property('author');
    const { sessions, unrated } = await dump(inspector);
    expect([sessions[0].calls, sessions[0].tokens, unrated.calls]).to.deep.equal([1, 9, 1]);

    const { errors } = await inspector.importCalls([entry(2, { review: { rating: 'meh' } }), entry(3, { meta: 'x' })]);
    expect(errors.map(({ message }) => message.split(' ')[0])).to.deep.equal([
      'calls[0].review.rating',
      'calls[1].meta',
    ]);
  });

  it("can report a call of the page under the page's own id, and a session over two servers", async () => {
    let sent;
    const inspector = await connected({ sum: { run: (_, { mcpReq }) => ((sent = mcpReq._meta), say('3')) } });
    const { id } = await inspector.callTool({ tool: 'sum' });
    const reported = [entry(1, { id: sent['mcp-inspector/callId'] }), entry(2, { server: 'docs' })];
    expect(reported[0].id).to.equal(id);
    expect(await inspector.importCalls(reported)).to.include({ imported: 1, skipped: 1 });
    expect((await storeOf(inspector).sessions()).find((session) => session.id === 'session').server).to.equal(
      'docs, s',
    );
  });

  it('hears a review once, from the tag in which it was given', async () => {
    const inspector = freshInspector();
    const page = mount(inspector, '<mcp-sessions-table></mcp-sessions-table><mcp-history></mcp-history>');
    const heard = [];
    page.addEventListener('mcp-review', ({ target, detail }) => heard.push([target.localName, detail]));
    await inspector.importCalls([entry(1, { review: { comment: 'Odd' } })]);
    (await find(page, '.toggle')).click();
    await click(page, 'Bad');
    await eventually(() => expect(heard).to.deep.equal([['mcp-history', { id: 'c1', rating: 'bad', comment: 'Odd' }]]));
  });
});

describe('beforeCall', () => {
  it('stops calls and reruns before they are sent or stored', async () => {
    let sent = 0;
    let answer = () => true;
    const asked = [];
    const beforeCall = async (call) => (asked.push(structuredClone(call)), (call.input.a = 0), answer());
    const inspector = await connected({ sum: { run: ({ a }) => (sent++, say(String(a))) } }, { beforeCall });
    const { id, output } = await inspector.callTool({ tool: 'sum', input: { a: 1 } });
    expect([asked, output]).to.deep.equal([[{ server: 's', tool: 'sum', input: { a: 1 } }], say('1').content]);
    answer = () => false;
    expect((await rejection(inspector.callTool({ tool: 'sum' }))).message).to.contain('nothing was sent');
    answer = () => Promise.reject(new Error('Ask an admin.'));
    expect((await rejection(inspector.rerun(id))).message).to.equal('Ask an admin.');
    expect([sent, (await dump(inspector)).calls.length]).to.deep.equal([1, 1]);
  });
});

describe('storage: memory', () => {
  it('keeps calls, reviews and drafts off the disk', async () => {
    const inspector = await connected(undefined, { storage: 'memory' });
    const page = mount(inspector, '<mcp-tools tool="sum"><mcp-history tool></mcp-history></mcp-tools>');
    inspector.use(workbenchOf).saveDraft({ server: 's', name: 'sum' }, '{"a":1234}');
    await inspector.rate((await inspector.callTool({ tool: 'sum' })).id, 'bad', 'Private');
    await shows(page, 'Private');
    await shows(page, '1234');
    dispatchEvent(new Event('pagehide'));
    expect((await indexedDB.databases()).map(({ name }) => name).join()).not.to.contain(storeNameOf(inspector));
    expect(webStorage()).not.to.contain(storeNameOf(inspector)).and.not.to.contain('sum');
    await inspector.erase();
    expect(await storeOf(inspector).flagged()).to.deep.equal([]);
  });

  it('is refused for a store that is already on the disk', async () => {
    const inspector = await connected();
    expect(() => getInspector(storeNameOf(inspector), { storage: 'memory' })).to.throw('already in use');
  });
});

describe('erase', () => {
  it('leaves nothing on the disk or the screen, even of work under way, and the store works again', async () => {
    const inspector = await connected({
      echo: { run: ({ text }) => say(text) },
      hang: { run: () => new Promise(() => {}) },
    });
    const neighbour = getInspector(`${storeNameOf(inspector)}:bob`);
    await neighbour.importCalls([entry(1)]);
    neighbour.use(workbenchOf).saveDraft({ server: 's', name: 'echo' }, 'kept');
    const page = mount(
      inspector,
      '<mcp-tools tool="echo"></mcp-tools><mcp-history></mcp-history><mcp-flagged></mcp-flagged><mcp-log></mcp-log>',
    );
    inspector.use(workbenchOf).saveDraft({ server: 's', name: 'echo' }, '{"text":"private draft"}');
    await inspector.rate(
      (await inspector.callTool({ tool: 'echo', input: { text: 'private result' } })).id,
      'bad',
      'private comment',
    );
    const hanging = inspector.callTool({ tool: 'hang', input: { text: 'private input' } });
    for (const kind of ['draft', 'result', 'comment', 'input']) await shows(page, `private ${kind}`);
    const importing = inspector.importCalls([entry(2, { input: { text: 'private import' } })]);

    await inspector.erase();
    await Promise.all([hanging, importing]);
    await shows(page, 'Nothing is flagged');
    await shows(page, 'Execute');
    expect(textOf(page)).not.to.contain('private');
    const { calls, bodies, reviews, sessions, definitions } = await dump(inspector);
    expect([calls, bodies, reviews, sessions, definitions].flat()).to.deep.equal([]);
    expect(webStorage()).to.contain('kept').and.not.to.contain('private');

    await inspector.callTool({ tool: 'echo', input: { text: 'afresh' } });
    await shows(await find(page, 'mcp-history'), 'afresh');
    expect((await dump(inspector)).sessions.map((session) => session.calls)).to.deep.equal([1]);
  });

  for (const options of [{}, { storage: 'memory' }]) {
    it(`waits for any job that writes in several steps, with ${JSON.stringify(options)}`, async () => {
      const inspector = freshInspector(options);
      const store = storeOf(inspector);
      const job = store.exclusively('some job', async () => {
        await store.sessions();
        await store.saveSession({ session: { id: 'late', source: 'import', startedAt: 1, endedAt: 2 }, calls: [] });
      });
      await Promise.all([inspector.erase(), job]);
      expect(await storeOf(inspector).sessions()).to.deep.equal([]);
    });

    it(`clears another tab, whose connection stays, with ${JSON.stringify(options)}`, async () => {
      const inspector = freshInspector(options);
      const other = new Inspector(storeNameOf(inspector));
      other.core.configure(options);
      await other.connect({ name: 's', transport: serverWith({ echo: { run: ({ text }) => say(text) } }) });
      const page = mount(other, '<mcp-tool-runner tool="echo"></mcp-tool-runner><mcp-history></mcp-history>');
      other.use(workbenchOf).saveDraft({ server: 's', name: 'echo' }, '{"text":"private draft"}');
      await other.callTool({ tool: 'echo', input: { text: 'private result' } });
      for (const kind of ['draft', 'result']) await shows(page, `private ${kind}`);
      await inspector.erase();
      await shows(page, 'No calls yet');
      await eventually(() => expect(textOf(page)).to.contain('Execute').and.not.contain('private'));
      dispatchEvent(new Event('pagehide'));
      expect(textOf(page) + webStorage()).not.to.contain('private');
      expect(await storeOf(other).sessions()).to.deep.equal([]);
    });
  }

  it('unlinks the folder, and leaves its file alone', async () => {
    const inspector = freshInspector();
    const files = new Map();
    await inspector.importCalls([entry(1, { review: { rating: 'bad' } })]);
    await inspector.syncTo({
      name: 'project',
      read: async (path) => files.get(path),
      write: async (path, text) => void files.set(path, text),
      list: async () => [],
      remove: async () => {},
    });
    const written = [...files];
    expect(JSON.stringify(written)).to.contain('answer 1');
    await inspector.erase();
    await inspector.importCalls([entry(2, { review: { rating: 'bad' } })]);
    expect(await storeOf(inspector).folderLink()).to.equal(undefined);
    expect((await dump(inspector)).calls.map(({ id }) => id)).to.deep.equal(['c2']);
    expect([...files]).to.deep.equal(written);
  });
});

describe('server-name', () => {
  it('sends Execute to its own server, and shows only that server', async () => {
    const inspector = freshInspector();
    for (const name of ['docs', 'shop', 'idle']) {
      const search = { description: `Searches ${name}`, run: () => say(`Found in ${name}`) };
      await inspector.connect({ name, transport: serverWith({ search }) });
    }
    const tags = (
      name,
    ) => `<div><mcp-tools server-name="${name}" tool="search"><mcp-history tool></mcp-history></mcp-tools>
      <mcp-history server-name="${name}"></mcp-history><mcp-tool-card server-name="${name}" name="search"></mcp-tool-card>
      <mcp-flagged server-name="${name}"></mcp-flagged><mcp-sessions-table server-name="${name}"></mcp-sessions-table></div>`;
    const page = mount(inspector, `${tags('docs')}${tags('shop')}<mcp-sessions-table></mcp-sessions-table>`);
    const [docs, shop, everySession] = page.children;
    for (const [part, name] of [
      [shop, 'shop'],
      [docs, 'docs'],
    ]) {
      await find(part, '.cm-content');
      await click(part, /^Execute/);
      await shows(part.querySelector('mcp-history[tool]'), `Found in ${name}`);
      await inspector.rate(all(part, '[part=row]')[0].record.id, 'bad');
      for (const tag of part.children) await shows(tag, name);
    }
    expect(textOf(docs)).not.to.contain('shop');
    expect(textOf(shop)).not.to.contain('docs');
    await eventually(() => expect(all(everySession, '[part=session]')).to.have.length(2));
    expect(await rejection(freshInspector().callTool({ tool: 'search' }))).to.be.instanceOf(ConnectionError);
  });

  it('on a provider, limits the log and the servers too, and lets no other server stand in', async () => {
    const inspector = freshInspector();
    const sent = [];
    for (const name of ['docs', 'shop']) {
      const search = { annotations: { readOnlyHint: true }, run: () => (sent.push(name), say(name)) };
      await inspector.connect({ name, transport: serverWith({ search }) });
      await inspector.rate((await inspector.callTool({ server: name, tool: 'search' })).id, 'bad');
    }
    const page = mount(inspector, '<mcp-log></mcp-log><mcp-servers></mcp-servers><mcp-flagged></mcp-flagged>');
    page.setAttribute('server-name', 'shop');
    for (const tag of page.children) await shows(tag, 'shop');
    expect(textOf(page)).not.to.contain('docs');

    await inspector.disconnect('shop');
    await find(page, 'button.rerun[aria-disabled=true]');
    await click(page, 'Rerun flagged');
    await shows(page, '1 not sent');
    expect(sent).to.deep.equal(['docs', 'shop']);
  });
});
