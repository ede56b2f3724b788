import { expect } from 'chai';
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
  textOf,
  type,
  say,
  serverWith,
  storeOf,
} from '../../support/in-browser.mjs';

const shows = (root, text) => eventually(() => expect(textOf(root)).to.contain(text));

/** An inspector, and a way to make its server log. */
async function withLogger() {
  const inspector = freshInspector();
  const end = await serverWith({})();
  await inspector.connect({ name: 's', transport: () => end });
  const log = (data) =>
    end.onmessage({ jsonrpc: '2.0', method: 'notifications/message', params: { level: 'info', data } });
  const page = mount(inspector, '<mcp-log></mcp-log>');
  await eventually(async () => {
    await inspector.listTools();
    await click(page, 'Clear log');
    expect(textOf(page)).to.include('Nothing yet');
  });
  return { page, log };
}

describe('<mcp-log>', () => {
  it('finds a request together with its reply', async () => {
    const inspector = await connected();
    const page = mount(inspector, '<mcp-log></mcp-log>');
    await inspector.callTool({ tool: 'sum' });
    (await find(page, 'input', 'Search the log')).focus();
    await type('tools/call');
    await shows(page, '2 of');
    await eventually(() =>
      expect(all(page, '[role=option]').map(textOf).join('|')).to.match(
        /sent tools\/call #(\d+).*\|.*received result #\1/,
      ),
    );
  });

  it('shows both directions, searches, opens an entry by keyboard, and clears', async () => {
    const inspector = await connected();
    const page = mount(inspector, '<mcp-log></mcp-log>');
    await inspector.callTool({ tool: 'sum', input: { a: 4000, b: 242 } });
    await find(page, '[role=option]', /sent tools\/call/);
    (await find(page, 'input', 'Search the log')).focus();
    await type('"4242"');
    await shows(page, '2 of');
    (await find(page, '[role=listbox]')).focus();
    await press('ArrowUp');
    await press('Enter');
    await eventually(() => expect(textOf(focused())).to.match(/^received result.*"4242"/));
    await press('Escape');
    expect(focused().role).to.equal('listbox');
    await click(page, 'Clear log');
    await shows(page, 'Nothing yet');
  });

  it('takes a burst in one render, keeps the newest 2,000, and stays at the end', async () => {
    const { page, log } = await withLogger();
    let renders = 0;
    (await find(page, 'mcpi-log-view')).addController({ hostUpdated: () => renders++ });
    for (let n = 1; n <= 2500; n++) await log(`line ${n}`);
    expect(renders).to.equal(0);
    await shows(page, '500 older dropped');
    await find(page, '[role=option]', /line 2500"/);
    expect(all(page, '[role=option]').length).to.be.below(200);

    const list = await find(page, '[role=listbox]');
    await new Promise(requestAnimationFrame);
    list.scrollTop = 0;
    await find(page, '[role=option]', /line 501"/);
    log('late');
    await shows(page, '501 older dropped');
    expect(list.scrollTop).to.be.below(100);
    list.scrollTop = list.scrollHeight;
    await find(page, '[role=option]', /late"/);
    for (let n = 1; n <= 300; n++) log(`more ${n}`);
    await find(page, '[role=option]', /more 300"/);
  });

  it('trims a long entry, and says so', async () => {
    const { page, log } = await withLogger();
    log('x'.repeat(49_920));
    (await find(page, '[role=option]')).click();
    await shows(page, 'first 20.0 kB of 50.0 kB');
  });

  it("finds a call's or a session's traffic by its id, also among equal calls at once", async () => {
    const gates = [];
    const run = async (_input, { mcpReq: { notify, _meta } }) => {
      await notify({ method: 'notifications/progress', params: { progressToken: _meta.progressToken, progress: 1 } });
      return new Promise((resolve) => gates.push(resolve));
    };
    const inspector = await connected({ wait: { run } });
    const calls = [1, 2].map(() => inspector.callTool({ tool: 'wait' }));
    await eventually(() => expect(gates).to.have.length(2));
    gates[1](say('second'));
    gates[0](say('first'));
    const [first, second] = await Promise.all(calls);
    const page = mount(inspector, '<mcp-log></mcp-log>');
    const search = await find(page, 'input', 'Search the log');
    const finds = (value, pattern) => {
      Object.assign(search, { value }).dispatchEvent(new Event('input'));
      return eventually(() => expect(all(page, '[role=option]').map(textOf).join('|')).to.match(pattern));
    };
    await finds(first.id, /^[^|]*sent tools\/call[^|]*\|[^|]*progress[^|]*\|[^|]*"first"[^|]*$/);
    await finds(second.id, /^[^|]*sent tools\/call[^|]*\|[^|]*progress[^|]*\|[^|]*"second"[^|]*$/);
    const [session] = await storeOf(inspector).sessions();
    await finds(session.id, /^[^|]*tools\/list.*"second".*"first"/);
  });
});
