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
} from '../../support/in-browser.mjs';

const shows = (root, text) => eventually(() => expect(textOf(root)).to.contain(text));

describe('<mcp-log>', () => {
  it('shows both directions, searches, opens an entry by keyboard, and clears', async () => {
    const inspector = await connected();
    const page = mount(inspector, '<mcp-log></mcp-log>');
    await inspector.callTool({ tool: 'sum', input: { a: 4000, b: 242 } });
    await find(page, '[role=option]', /sent tools\/call/);
    (await find(page, 'input', 'Search the log')).focus();
    await type('"4242"');
    await shows(page, '1 of');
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
    const inspector = freshInspector();
    const page = mount(inspector, '<mcp-log></mcp-log>');
    await shows(page, 'Nothing yet');
    let renders = 0;
    (await find(page, 'mcpi-log-view')).addController({ hostUpdated: () => renders++ });
    for (let n = 1; n <= 2500; n++) await inspector.core.log.add('s', { kind: 'stderr', text: `line ${n}` });
    expect(renders).to.equal(0);
    await shows(page, '500 older dropped');
    await find(page, '[role=option]', /line 2500$/);
    expect(all(page, '[role=option]').length).to.be.below(200);

    const list = await find(page, '[role=listbox]');
    await new Promise(requestAnimationFrame);
    list.scrollTop = 0;
    await find(page, '[role=option]', /line 501$/);
    inspector.core.log.add('s', { kind: 'noise', text: 'late' });
    await shows(page, '501 older dropped');
    expect(list.scrollTop).to.be.below(100);
    list.scrollTop = list.scrollHeight;
    await find(page, '[role=option]', /late$/);
    for (let n = 1; n <= 300; n++) inspector.core.log.add('s', { kind: 'stderr', text: `more ${n}` });
    await find(page, '[role=option]', /more 300$/);
  });

  it('trims a long entry, and leaves no part of a secret at the cut', async () => {
    const inspector = freshInspector();
    const text = `${'x'.repeat(19_995)}CANARY-42${'y'.repeat(30_000)}`;
    const entry = inspector.core.log.add('s', { kind: 'stderr', text }, (all) => all.replace('CANARY-42', '[hidden]'));
    expect(entry.text).to.have.length(20_000).and.not.contain('CAN');
    const page = mount(inspector, '<mcp-log></mcp-log>');
    (await find(page, '[role=option]')).click();
    await shows(page, 'first 20.0 kB of 50.0 kB');
  });
});
