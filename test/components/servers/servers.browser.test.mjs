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
  rejection,
  serverWith,
  textOf,
  TOOLS,
  storeOf,
} from '../../support/in-browser.mjs';
import { fakeClock } from '../../support/fake-clock.mjs';

const shows = (root, text) => eventually(() => expect(textOf(root)).to.contain(text));

/** A real server whose replies pass through `spoil`. */
const spoiled = (spoil) =>
  serverWith(TOOLS, (server) => {
    const connect = server.connect.bind(server);
    server.connect = (end) => {
      const send = end.send.bind(end);
      end.send = (message) => send(spoil(message));
      return connect(end);
    };
  });

const refusing = spoiled(({ id }) => ({ jsonrpc: '2.0', id, error: { code: -32000, message: 'Go away' } }));

describe('<mcp-servers>', () => {
  it('describes a server, and disconnects and connects it', async () => {
    const page = mount(await connected(), '<mcp-servers></mcp-servers>');
    await find(page, 'dl', /test-server 1\.0\.0 Protocol \d{4}-\d\d-\d\d .*Latency [\d.]+ m?s .*tools \(listChanged\)/);
    await click(page, 'Disconnect s');
    await click(page, 'Connect s');
    await find(page, '[role=status]', 'connected');
    expect(focused().ariaLabel).to.equal('Reconnect s');
  });
});

describe('a frozen server', () => {
  it('is not answering until it sends something', async () => {
    let thaw = Promise.resolve();
    const transport = serverWith(TOOLS, (server) => {
      const connect = server.connect.bind(server);
      server.connect = (end) => {
        const send = end.send.bind(end);
        end.send = (message) => thaw.then(() => send(message));
        return connect(end);
      };
    });
    const inspector = freshInspector();
    await inspector.connect({ name: 's', transport });
    const page = mount(inspector, '<mcp-servers></mcp-servers>');
    await find(page, 'dl', /Latency [\d.]+ m?s/);
    let resume;
    thaw = new Promise((resolve) => (resume = resolve));
    const clock = fakeClock();
    await click(page, 'Ping s');
    await clock.tickAsync(3000);
    await find(page, '[role=status]', 'not answering');
    resume();
    await find(page, '[role=status]', 'connected');
  });
});

describe("a server's banner", () => {
  it('says that there are no servers only after a wait, and offers a form', async () => {
    const clock = fakeClock();
    const inspector = freshInspector();
    const page = mount(inspector, '<mcp-resources></mcp-resources>');
    const banners = await find(page, 'mcpi-server-banners');
    await banners.updateComplete;
    expect(textOf(banners)).to.equal('');
    await clock.tickAsync(2000);
    await shows(banners, 'No servers configured.');
    await click(page, 'Add a server');
    await eventually(() => expect(focused().id).to.equal('url'));
    await inspector.connect({ name: 's', transport: serverWith(TOOLS) });
    expect(textOf(banners)).not.to.contain('No servers');
  });

  it('counts down to each retry of an unreachable server, and goes when it is back', async () => {
    const clock = fakeClock();
    const inspector = freshInspector();
    const page = mount(inspector, '<mcp-servers></mcp-servers>');
    let isUp = false;
    const transport = () => (isUp ? serverWith(TOOLS)() : Promise.reject(new TypeError('Failed to fetch')));
    await rejection(inspector.connect({ name: 's', transport }));
    const alert = await find(page, '[role=alert]', /Server unreachable: s\. .*Failed to fetch.*Retrying in 1 s/);
    await clock.tickAsync(1000);
    await shows(alert, 'Retrying in 2 s');
    await clock.tickAsync(1000);
    await shows(alert, 'Retrying in 1 s');
    expect(alert.isConnected).to.equal(true);
    isUp = true;
    await click(alert, 'Try again');
    await eventually(() => expect(alert.isConnected).to.equal(false));
    await find(page, 'dl', /Last error Server unreachable.*\d\d:\d\d:\d\d/);
  });

  it('leads from a failed handshake to its entry in a separate log, and stays dismissed', async () => {
    const inspector = freshInspector();
    const page = mount(inspector, '<mcp-prompts></mcp-prompts><mcp-log></mcp-log>');
    await rejection(inspector.connect({ name: 's', transport: refusing }));
    const alert = await find(page, '[role=alert]', /Handshake failed: s\. .*Go away/);
    const logId = textOf(await find(alert, 'button code'));
    await click(alert, /^Log entry/);
    await eventually(() => expect(focused().ariaLabel).to.equal('Log entry'));
    expect(textOf(focused())).to.contain(logId).and.contain('Go away');
    await click(alert, 'Dismiss');
    await rejection(inspector.listTools());
    expect(all(page, '[role=alert]')).to.have.length(0);
  });

  it("calls a malformed list an invalid response, once, and opens the panel's log", async () => {
    const inspector = await connected();
    const panel = Object.assign(document.createElement('mcp-inspector'), { inspector });
    document.body.append(panel);
    let isBroken = true;
    const transport = spoiled((reply) => (isBroken && reply.result?.tools ? { ...reply, result: {} } : reply));
    await inspector.connect({ name: 'odd', transport });
    await find(panel, 'button', '1 of 2 failing');
    await click(panel, 'Servers');
    await find(panel, 'button', 'Disconnect odd');
    const alerts = all(panel, '[role=alert]');
    expect(alerts.map(textOf).join('|')).to.match(/^Invalid response: odd[^|]*no "tools" array[^|]*$/);
    await click(alerts[0], /^Log entry/);
    await find(panel, '[role=tab][aria-selected=true]', 'Log');
    await shows(await find(panel, 'section', 'Log entry'), 'no "tools" array');
    isBroken = false;
    await click(alerts[0], 'Try again');
    await find(panel, 'button', '2 of 2 connected');
  });
});

describe('a server that is not started', () => {
  it("is offered by the tool list's empty state", async () => {
    const inspector = freshInspector();
    let isUp = false;
    const transport = () => (isUp ? serverWith(TOOLS)() : refusing());
    await rejection(inspector.connect({ name: 'lazy', transport }));
    await click(mount(inspector, '<mcp-servers></mcp-servers>'), 'Disconnect lazy');
    isUp = true;
    const page = mount(inspector, '<mcp-tools></mcp-tools>');
    await click(page, 'Connect lazy');
    await find(page, '[role=option]', /Wipe the disk/);
  });
});

describe('telemetry', () => {
  it('fires each event once, with the session and without bodies', async () => {
    const inspector = freshInspector();
    const page = mount(inspector, '<mcp-tools></mcp-tools><mcp-log></mcp-log>');
    const events = [];
    page.addEventListener('mcp-telemetry', ({ detail }) => events.push(detail));
    await find(page, 'input', 'Search tools');
    await inspector.connect({ name: 's', transport: serverWith(TOOLS) });
    (await find(page, '[role=option]', /^sum/)).click();
    await inspector.listTools();
    await inspector.callTool({ tool: 'sum', input: { a: 1, note: 'CANARY' } });
    await inspector.callTool({ tool: 'fail' });
    const types = 'tools-refresh tool-selected tools-refresh run-started run-completed run-started run-failed';
    expect(events.map(({ type }) => type).join(' ')).to.equal(types);
    expect(events[0]).to.include({ reason: 'connected', usedCache: false, throttled: false, serverCount: 1 });
    expect(events[2]).to.include({ reason: 'use', usedCache: true });
    expect(events[4].outputSize).to.be.above(0);
    expect(events[6]).to.include({ errorCode: 'tool-error', trigger: 'api' }).and.have.property('durationMs');
    expect([...new Set(events.map(({ sessionId }) => sessionId))]).to.deep.equal([
      (await storeOf(inspector).sessions())[0].id,
    ]);
    expect(JSON.stringify(events)).not.to.match(/CANARY|It broke/);
  });
});
