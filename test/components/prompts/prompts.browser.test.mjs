import { fromJsonSchema } from '@modelcontextprotocol/server';
import { expect } from 'chai';
import {
  all,
  click,
  eventually,
  find,
  focused,
  freshInspector,
  mount,
  press,
  serverWith,
  textOf,
  TOOLS,
  type,
  storeNameOf,
} from '../../support/in-browser.mjs';

const says = (text) => ({ messages: [{ role: 'user', content: { type: 'text', text } }] });
const CITY = fromJsonSchema({ type: 'object', properties: { city: { type: 'string' } }, required: ['city'] });
const shows = (root, text) => eventually(() => expect(textOf(root)).to.contain(text));
const sent = ({ requests }, method) => requests.filter((request) => request.method === method);

async function library(markup = '<mcp-prompts></mcp-prompts>', options = undefined) {
  const inspector = freshInspector(options);
  const handles = { requests: [] };
  const start = serverWith(TOOLS, (server) => {
    handles.server = server;
    handles.hello = server.registerPrompt('hello', { title: 'Say hello' }, () => says('Hello\nthere'));
    server.registerPrompt('weather', { argsSchema: CITY }, ({ city }) => says(`Weather in ${city}?`));
    server.registerPrompt('broken', { description: '<img src=x>' }, () => Promise.reject(new Error('No template')));
  });
  const transport = async () => {
    const end = await start();
    const send = end.send.bind(end);
    return Object.assign(end, { send: (message) => (handles.requests.push(message), send(message)) });
  };
  const page = mount(inspector, markup);
  const events = { 'mcp-prompt-insert': [], 'mcp-telemetry': [] };
  for (const [name, seen] of Object.entries(events)) page.addEventListener(name, ({ detail }) => seen.push(detail));
  await inspector.connect({ name: 's', transport });
  await find(page, '[role=option]', /Say hello/);
  const pick = async (name) => (await find(page, '[role=option]', name)).click();
  const focusSearch = async () => (await find(page, 'input', 'Search prompts')).focus();
  return {
    inspector,
    page,
    handles,
    pick,
    focusSearch,
    inserts: events['mcp-prompt-insert'],
    telemetry: events['mcp-telemetry'],
  };
}

describe('<mcp-prompts>', () => {
  it('fetches a preview when a prompt is picked, and only once', async () => {
    const { handles, page, pick } = await library();
    expect(sent(handles, 'prompts/get')).to.have.length(0);
    await pick(/Say hello/);
    await shows(page, 'Hello there');
    await pick(/weather/);
    await shows(page, 'Fill in the arguments');
    await pick(/Say hello/);
    await shows(page, '1 message · from cache');
    expect(sent(handles, 'prompts/get')).to.have.length(1);
  });

  it('asks again for a preview that the user asks for', async () => {
    const { handles, page, pick } = await library();
    await pick(/Say hello/);
    await shows(page, 'Hello there');
    await click(page, 'Preview');
    await eventually(() => expect(sent(handles, 'prompts/get')).to.have.length(2));
  });

  it('keeps the lines of a pasted argument', async () => {
    const { page, pick, inserts } = await library();
    await pick(/weather/);
    const input = await find(page, 'input[required]');
    input.focus();
    await type('[]');
    await press('ArrowLeft');
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'a\r\nb\nc');
    input.dispatchEvent(Object.defineProperty(new Event('paste'), 'clipboardData', { value: clipboardData }));
    await eventually(() => expect(focused().localName).to.equal('textarea'));
    await type('d');
    await press('Control+Enter');
    await eventually(() => expect(inserts.map(({ text }) => text)).to.eql(['Weather in [a\nb\ncd]?']));
    await shows(page, 'Sent to the page.');
  });

  it('offers Copy where nothing listens for an insertion', async () => {
    const page = mount((await library()).inspector, '<mcp-prompts></mcp-prompts>');
    (await find(page, '[role=option]', /Say hello/)).click();
    await click(page, 'Insert');
    await shows(page, 'Nothing on this page took the prompt.');
    await eventually(() => expect(textOf(focused())).to.equal('Copy text'));
    expect(all(page, 'button').map(textOf)).not.to.include('Insert');

    page.addEventListener('mcp-prompt-insert', ({ detail }) => detail);
    await press('Control+Enter');
    await shows(page, 'Sent to the page.');
    await find(page, 'button', 'Insert');
  });

  it("shows a server's error and markup as text, and inserts nothing", async () => {
    const { page, pick, inserts } = await library();
    await pick(/broken/);
    await click(page, 'Insert');
    await find(page, '[role=alert]', /No template/);
    await shows(page, '<img src=x>');
    expect([all(page, 'img'), inserts]).to.deep.equal([[], []]);
  });

  for (const [field, read] of [
    ['<textarea id="chat"></textarea>', (chat) => chat.value],
    ['<div id="chat" contenteditable></div>', (chat) => chat.innerText.trimEnd()],
  ]) {
    it(`inserts at the caret of ${field}, and undo takes it back`, async () => {
      const { page, focusSearch, inserts } = await library(`${field}<mcp-prompts for="chat"></mcp-prompts>`);
      const chat = page.querySelector('#chat');
      chat.focus();
      await type('[]');
      await press('ArrowLeft');
      await focusSearch();
      await press('Alt+1');
      await eventually(() => expect(read(chat)).to.equal('[Hello\nthere]'));
      expect(inserts).to.deep.equal([{ server: 's', name: 'hello', text: 'Hello\nthere', ...says('Hello\nthere') }]);
      // WebKitGTK's test browser has no key for it.
      document.execCommand('undo');
      expect(read(chat)).to.equal('[]');
    });
  }

  it('numbers the filtered list, and asks for a missing argument before it inserts', async () => {
    const { page, focusSearch, inserts, telemetry } = await library();
    await focusSearch();
    await type('weath');
    await find(page, '[role=option]', /weather Alt\+ ?1/);
    await press('Alt+1');
    await shows(page, 'Fill in city first.');
    await eventually(() => expect(focused().required).to.equal(true));
    await type('Oslo');
    await press('Control+Enter');
    await eventually(() => expect(inserts.map(({ text }) => text)).to.deep.equal(['Weather in Oslo?']));
    const { sessionId, ...event } = telemetry.at(-1);
    expect(event).to.deep.equal({ type: 'prompt-inserted', server: 's', promptName: 'weather' });
    expect(sessionId).to.be.a('string');
    expect(JSON.stringify(telemetry)).not.to.contain('Oslo');
  });

  for (const [field, cause] of [
    ['', /no element with the id "chat"/],
    ['<textarea id="chat" readonly></textarea>', /not a visible text field/],
    ['<textarea id="chat" hidden></textarea>', /not a visible text field/],
  ]) {
    it(`says why it cannot insert into ${field || 'a missing field'}`, async () => {
      const { page, focusSearch, inserts } = await library(`${field}<mcp-prompts for="chat"></mcp-prompts>`);
      await focusSearch();
      await press('Alt+1');
      await find(page, '[role=alert]', cause);
      expect([(await find(page, 'input', 'Search prompts')).value, inserts]).to.deep.equal(['', []]);
    });
  }

  it('shows a throttled refresh, and reports it', async () => {
    const { handles, page, telemetry } = await library(undefined, { refreshThrottleMs: 600_000 });
    await click(page, 'Refresh prompts');
    await click(page, 'Refresh prompts');
    await shows(page, '3 prompts, updating shortly…');
    expect(sent(handles, 'prompts/list')).to.have.length(1);
    expect(telemetry.at(-1)).to.include({ type: 'prompts-refresh', reason: 'user', throttled: true, serverCount: 1 });
    (await find(page, 'button', 'Refresh prompts')).dispatchEvent(new MouseEvent('click', { shiftKey: true }));
    await shows(page, 'updated just now');
    expect(sent(handles, 'prompts/list')).to.have.length(2);
  });

  it('keeps typed arguments when the list changes, and clears a prompt that vanished', async () => {
    const { inspector, page, pick, handles } = await library();
    await pick(/weather/);
    (await find(page, 'input[required]')).focus();
    await type('Oslo');
    handles.server.registerPrompt('extra', {}, () => says('New'));
    await find(page, '[role=option]', /extra/);
    expect(focused().value).to.equal('Oslo');
    await pick(/Say hello/);
    expect(JSON.parse(localStorage.getItem('mcp-inspector-last:prompt'))).to.eql({ server: 's', name: 'hello' });
    handles.hello.remove();
    await shows(page, 'hello is no longer offered');
    expect(localStorage.getItem(`mcp-inspector:${storeNameOf(inspector)}:prompt`)).to.equal('null');
  });
});
