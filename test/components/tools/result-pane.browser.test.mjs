import { expect } from 'chai';
// Fetched now, so that no test has to wait for it.
import '../../../src/components/tools/tool-runner.ts';
import {
  all,
  click,
  connected,
  eventually,
  find,
  freshInspector,
  mount,
  say,
  serverWith,
  storeNameOf,
  textOf,
  TOOLS,
  type,
} from '../../support/in-browser.mjs';
import { dump } from '../../support/stored.mjs';

async function paneOf(attributes = '') {
  const waiting = [];
  const run = ({ text, wait }) => (wait ? new Promise((done) => waiting.push(() => done(say(text)))) : say(text));
  const inspector = await connected({ echo: { annotations: { readOnlyHint: true }, run } });
  const pane = await find(mount(inspector, `<mcp-tools tool="echo" ${attributes}></mcp-tools>`), 'mcpi-result-pane');
  const shows = (pattern) => eventually(() => expect(textOf(pane)).to.match(pattern));
  return { inspector, pane, waiting, shows, call: (input) => inspector.callTool({ tool: 'echo', input }) };
}

describe('the Result pane', () => {
  it('keeps a read that is still running, also when the page closes at once', async () => {
    let closedWith;
    const run = () => {
      dispatchEvent(new Event('pagehide'));
      closedWith = Object.entries(localStorage).find(([key]) =>
        key.includes(`parting:"mcp-inspector:${storeNameOf(inspector)}"`),
      );
      return new Promise(() => {});
    };
    const inspector = await connected({ hang: { annotations: { readOnlyHint: true }, run } });
    const page = mount(inspector, '<mcp-tools tool="hang"></mcp-tools>');
    (await find(page, '.actions .primary')).click();
    await eventually(async () => expect((await dump(inspector)).calls.map(({ status }) => status)).to.eql(['running']));
    expect(JSON.parse(closedWith[1]).calls.map(({ call }) => call.toolName)).to.eql(['hang']);
  });

  it('says which call it shows, and offers no rating while that is running', async () => {
    const { pane, call, shows, waiting } = await paneOf();
    await call({ text: 'first' });
    await shows(/Completed.* first Called at \d\d:\d\d:\d\d with {"text":"first"}.*Bad/);
    const slow = call({ text: 'slow', wait: true });
    await shows(/Result Running.*Waiting for the server.*"slow"/);
    expect(textOf(pane)).to.not.match(/first|Bad/);
    await call({ text: 'quick' });
    await shows(/Completed.* quick Called/);
    waiting.pop()();
    await slow;
    await eventually(() =>
      expect(textOf(pane))
        .to.match(/ quick Called/)
        .and.not.include('Running'),
    );
  });

  it("gives way to a server's question when it is maximised", async () => {
    const inspector = freshInspector();
    let server;
    await inspector.connect({ name: 's', transport: serverWith(TOOLS, (made) => ({ server } = made)) });
    const page = mount(inspector, '<mcp-tools tool="sum"></mcp-tools>');
    await click(page, 'Execute');
    await click(page, 'Maximise');
    await find(page, 'button', 'Restore');
    const answer = server.elicitInput({ message: 'Sure?', requestedSchema: { type: 'object', properties: {} } });
    await find(page, 'button', 'Maximise');
    await click(page, 'Accept');
    expect((await answer).action).to.equal('accept');
  });

  it('keeps a comment with its call when a newer one comes meanwhile', async () => {
    const { inspector, pane, call, shows } = await paneOf();
    const first = await call({ text: 'first' });
    (await find(pane, 'textarea', 'Comment')).focus();
    await type('too ');
    const second = await call({ text: 'second' });
    await shows(/A newer call/);
    await type('short');
    await click(pane, 'Bad');
    const reviewOf = async ({ id }) => (({ rating, comment }) => [rating, comment])(await inspector.getRecord(id));
    await eventually(async () => expect(await reviewOf(first)).to.eql(['bad', 'too short']));
    (await find(pane, 'input', 'Search the result')).focus();
    await shows(/ second Called/);
    await eventually(() => expect(all(pane, 'textarea')[0].value).to.equal(''));
    expect(await reviewOf(second)).to.eql([null, '']);
  });

  it('leaves a call to its row while that is open below', async () => {
    const inspector = await connected();
    const page = mount(inspector, '<mcp-tools tool="sum"><mcp-history tool="sum"></mcp-history></mcp-tools>');
    await click(page, 'Execute');
    const comments = (count) =>
      eventually(() => expect(all(page, 'textarea').filter((box) => box.checkVisibility())).to.have.length(count));
    await comments(1);
    (await find(page, '[part=row] .toggle')).click();
    await eventually(() => expect(textOf(page)).to.include('This call is open in the history below.'));
    await find(page, '[part=row] textarea');
    await comments(1);
  });

  it('offers only what the host allows', async () => {
    const { pane, call, shows } = await paneOf('actions="execute"');
    await call({ text: 'x'.repeat(30_000) });
    await shows(/30,000 characters/);
    expect(textOf(pane)).to.not.match(/Good|Bad|Copy|Download/);
  });
});
