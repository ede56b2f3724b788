import { Client } from '@modelcontextprotocol/client';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { expect } from 'chai';
import { openDB } from 'idb';
import { stub } from 'sinon';
import { getInspector } from '../../../src/index.ts';
import {
  all,
  connected,
  eventually,
  find,
  freshInspector,
  mount,
  say,
  serverWith,
  textOf,
  TOOLS,
  storeNameOf,
  storeOf,
  rejection,
} from '../../support/in-browser.mjs';
import { fakeClock } from '../../support/fake-clock.mjs';
import { dump, entry } from '../../support/stored.mjs';

const TABLE = '<mcp-sessions-table></mcp-sessions-table>';
const says = (element, text) => eventually(() => expect(textOf(element)).to.include(text));

async function filled(clientName, inspector = freshInspector()) {
  await inspector.importCalls([entry(0, { clientName })]);
  return inspector;
}

describe('tags in a page', () => {
  before(() => filled('default-client', getInspector()));

  it('use the nearest provider, or the default store, also after a move', async () => {
    const [a, b] = [mount(await filled('client-a'), TABLE), mount(await filled('client-b'), TABLE)];
    const table = a.firstChild;
    await says(table, 'client-a');
    await says(b, 'client-b');
    b.append(table);
    await says(table, 'client-b');
    document.body.append(table);
    await says(table, 'default-client');
  });

  it('find a provider that is defined late', async () => {
    const inspector = await filled('late-client');
    document.body.innerHTML = `<late-provider store="${storeNameOf(inspector)}">${TABLE}</late-provider>`;
    await says(document.body, 'default-client');
    customElements.define('late-provider', class extends customElements.get('mcp-provider') {});
    await says(document.body, 'late-client');
  });

  it('leave no listener behind, and work again when they come back', async () => {
    const inspector = await connected();
    await inspector.callTool({ tool: 'sum' });
    // The link to a folder is the inspector's own, and listens for good.
    (await inspector.sync()).start();
    const store = storeOf(inspector);
    const subscribe = store.subscribe.bind(store);
    let listeners = 0;
    store.subscribe = (listener) => {
      const leave = subscribe(listener);
      listeners++;
      return () => (listeners--, leave());
    };
    const tags = ['history', 'sessions-table', 'sync', 'servers', 'log', 'prompts', 'resources', 'tests'];
    const page = mount(
      inspector,
      `<mcp-tools tool="sum"><mcp-history tool></mcp-history></mcp-tools>${tags.map((tag) => `<mcp-${tag}></mcp-${tag}>`).join('')}`,
    );
    await find(page, '.cm-editor');
    await eventually(() => expect(all(page, '[part=row]').length).to.equal(2));
    expect(listeners).to.be.above(0);
    page.remove();
    await eventually(() => expect(listeners).to.equal(0));
    await inspector.callTool({ tool: 'sum' });
    document.body.append(page);
    await eventually(() => expect(all(page, '[part=row]').length).to.equal(4));
    await eventually(() => expect(all(page, '.cm-editor').length).to.equal(1));
  });

  it("keep the host's styles out, and take its theme", async () => {
    const style =
      '<style>* { color: lime; font-size: 40px; text-transform: uppercase } body { --mcp-foreground: rgb(1, 2, 3) }</style>';
    const page = mount(await filled('client'), style + TABLE);
    const { color, fontSize, textTransform } = getComputedStyle(await find(page, 'td.client'));
    expect([color, fontSize, textTransform]).to.eql(['rgb(1, 2, 3)', '12px', 'none']);
  });

  it("show the panel's children, with its inspector", async () => {
    const inspector = await filled('slotted-client');
    const panel = Object.assign(document.createElement('mcp-inspector'), { inspector, innerHTML: TABLE });
    document.body.append(panel);
    const cell = await find(panel, 'td.client', 'slotted-client');
    await find(panel, '[role=tab]');
    const { top, bottom } = cell.getBoundingClientRect();
    expect(bottom).to.be.above(top).and.at.most(panel.getBoundingClientRect().bottom);
  });

  it('show an option that a script changes', async () => {
    const inspector = await connected();
    const field = await find(mount(inspector, '<mcp-tools tool="sum"></mcp-tools>'), 'input', 'Timeout in seconds');
    getInspector(storeNameOf(inspector), { timeoutMs: 5000 });
    await eventually(() => expect(field.value).to.equal('5'));
  });

  it("always expose the panel's inspector", () => {
    const panel = Object.assign(document.createElement('mcp-inspector'), { store: 'named' });
    expect(panel.inspector === getInspector('named')).to.equal(true);
  });
});

describe("a provider's server", () => {
  const URL = 'http://127.0.0.1/mcp';
  let fetched;

  // A real SDK server answers the page's requests, and none leaves the page.
  beforeEach(() => {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'web', version: '1.0.0' });
      server.registerTool('hello', {}, () => say('hi'));
      return server;
    });
    // Firefox's requests have no `body` for the server to read.
    const answer = (url, init) =>
      handler.fetch(new Request(url, init), { parsedBody: init.body && JSON.parse(init.body) });
    fetched = stub(window, 'fetch').callsFake(answer);
  });
  afterEach(() => fetched.restore());

  async function provider(inspector) {
    const element = Object.assign(mount(inspector, '<mcp-tools></mcp-tools>'), { server: URL });
    await find(element, '[role=option]', /^hello/);
    return element;
  }

  it('is shared by two providers, and stays until the last has gone', async () => {
    const clock = fakeClock();
    const inspector = freshInspector();
    const [first, second] = [await provider(inspector), await provider(inspector)];
    second.remove();
    await clock.tickAsync(5000);
    expect((await inspector.callTool({ tool: 'hello' })).status).to.equal('completed');
    expect(await storeOf(inspector).sessions()).to.have.length(1);
    first.remove();
    await clock.tickAsync(5000);
    expect((await rejection(inspector.listTools())).message).to.include('No server is configured');
  });

  it('survives a move, and ends at once when the attribute is cleared', async () => {
    const clock = fakeClock();
    const inspector = freshInspector();
    const element = await provider(inspector);
    document.body.append(element);
    await clock.tickAsync(5000);
    await inspector.callTool({ tool: 'hello' });
    expect(await storeOf(inspector).sessions()).to.have.length(1);
    element.server = undefined;
    await element.updateComplete;
    expect((await rejection(inspector.listTools())).message).to.include('No server is configured');
  });
});

describe('observe', () => {
  async function hostClient(wrap) {
    const transport = await serverWith(TOOLS)();
    const sent = [];
    const send = transport.send.bind(transport);
    transport.send = (message, options) => sent.push(structuredClone(message)) && send(message, options);
    const client = new Client({ name: 'host-app', version: '1.0.0' });
    await client.connect(wrap(transport));
    await client.listTools();
    const results = [
      await client.callTool({ name: 'sum', arguments: { a: 1 } }),
      await client.callTool({ name: 'fail' }),
    ];
    await client.close();
    return { sent, results };
  }

  it("records a host's calls under its name, and changes nothing that it sends or receives", async () => {
    const inspector = freshInspector();
    expect(await hostClient((transport) => inspector.observe(transport))).to.eql(
      await hostClient((transport) => transport),
    );
    await eventually(async () => {
      const { sessions, calls } = await dump(inspector);
      expect(sessions).to.have.length(1);
      expect(sessions[0])
        .to.include({ clientName: 'host-app', server: 'test-server', calls: 2 })
        .and.not.include({ endedAt: null });
      expect(calls.map(({ toolName, status, annotations }) => [toolName, status, annotations])).to.have.deep.members([
        ['sum', 'completed', { readOnlyHint: true }],
        ['fail', 'failed', undefined],
      ]);
    });
  });

  it("never breaks the host's call when it cannot record", async () => {
    const inspector = freshInspector();
    (await openDB(`mcp-inspector:${storeNameOf(inspector)}`, 99)).close();
    const { results } = await hostClient((transport) => inspector.observe(transport, { server: 's' }));
    expect(results[0].content).to.eql(say('1').content);
    await says(mount(inspector, '<mcp-history></mcp-history>'), 'saved by a newer');
  });
});
