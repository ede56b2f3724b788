import { expect } from 'chai';
import { addedServersOf } from '../../../src/inspector/servers/added-servers.ts';
import { serversOf } from '../../../src/inspector/servers/servers.ts';
import * as page from '../../support/in-browser.mjs';

const { click, connected, eventually, find, focused, freshInspector, mount, press, serverWith, TOOLS } = page;

/** Presses a button by keyboard, and gives what has the focus once that button is gone. */
async function focusAfter(root, name) {
  const button = await find(root, 'button', name);
  await press('Tab');
  button.focus();
  await press('Enter');
  await eventually(() => {
    expect(button.isConnected).to.equal(false);
    expect(document.activeElement.localName).to.equal(root.firstElementChild.localName);
  });
  return focused();
}

describe('a button that removes itself leaves the focus near', () => {
  it('Start', async () => {
    const inspector = freshInspector();
    inspector.use(serversOf).add({ name: 's', transport: serverWith(TOOLS) });
    await focusAfter(mount(inspector, '<mcp-tools></mcp-tools>'), 'Connect s');
  });

  it('Remove', async () => {
    const inspector = freshInspector();
    const root = mount(inspector, '<mcp-servers></mcp-servers>');
    const added = inspector.use(addedServersOf);
    for (const name of ['a', 'b'])
      await added.add({ name, url: `${location.origin}/${name}`, headers: {} }).disconnect();
    expect((await focusAfter(root, 'Remove a')).getAttribute('aria-label')).to.equal('Connect b');
  });

  it('Undo', async () => {
    const inspector = await connected();
    await inspector.callTool({ tool: 'sum' });
    const root = mount(inspector, '<mcp-history tool="sum"></mcp-history>');
    (await find(root, '.toggle')).click();
    await click(root, 'Delete');
    await focusAfter(root, 'Undo');
  });
});
