import { expect } from 'chai';
import sinon from 'sinon';
import '../../../src/components/tool-runner/runner-view.ts';
import { all, click, connected, eventually, find, mount, press, storeOf, textOf } from '../../support/in-browser.mjs';

const CONTROLS = {
  execute: ['Execute', 'Edit'],
  rate: ['Good', 'Bad', 'Comment', 'Reorder, priority 1'],
  rerun: ['Rerun', 'Rerun flagged'],
  copy: ['Copy', 'Copy as command'],
  delete: ['Delete', 'Clear Flagged', 'Clear log'],
  test: ['Save as test', 'Select calls', 'Run all'],
  export: ['Export calls', 'Export log', 'Download'],
  import: ['Import calls', 'Import'],
};
const GUARDED = Object.values(CONTROLS).flat();

const namesIn = (root) => all(root, 'button, textarea').map((control) => control.ariaLabel ?? textOf(control));
const offeredIn = (root) => GUARDED.filter((name) => namesIn(root).includes(name));

async function withFlags() {
  const inspector = await connected();
  const ids = [];
  for (const a of [1, 2]) {
    const { id } = await inspector.callTool({ tool: 'sum', input: { a } });
    ids.push((await inspector.rate(id, 'bad', `Wrong ${a}`)).id);
  }
  return { inspector, ids };
}

describe('actions', () => {
  it('offers, in every view, exactly what is listed', async () => {
    const page = mount(
      (await withFlags()).inspector,
      `<mcp-tool-runner tool="sum"></mcp-tool-runner><mcp-history tool="sum"></mcp-history><mcp-history></mcp-history>
      <mcp-flagged></mcp-flagged><mcp-tests></mcp-tests><mcp-log></mcp-log><mcp-sync></mcp-sync>`,
    );
    await click(page, 'Execute');
    (await find(page.querySelector('mcp-history'), 'mcpi-record-row .toggle')).click();
    await eventually(() => expect(offeredIn(page)).to.deep.equal(GUARDED));
    for (const [action, names] of [['', []], ...Object.entries(CONTROLS), [undefined, GUARDED]]) {
      page.actions = action;
      await eventually(() => expect(offeredIn(page), action).to.deep.equal(names));
    }
  });

  it('lets a nested list only narrow, and still shows the comments', async () => {
    const page = mount((await withFlags()).inspector, '<mcp-flagged actions="rate rerun"></mcp-flagged>');
    page.setAttribute('actions', 'rerun execute');
    await find(page, 'p', 'Wrong 1');
    expect(offeredIn(page)).to.deep.equal(CONTROLS.rerun);
  });

  it('holds for shortcuts too', async () => {
    const { inspector } = await withFlags();
    const page = mount(inspector, '<mcp-tool-runner tool="sum"></mcp-tool-runner><mcp-flagged></mcp-flagged>');
    const order = async () => (await storeOf(inspector).flagged()).map(({ id }) => id);
    const before = await order();
    const useShortcuts = async () => {
      (await find(page, '.cm-content')).focus();
      await press('Control+Enter');
      (await find(page, 'mcpi-record-row .toggle')).focus();
      await press('Alt+ArrowDown');
    };
    page.actions = '';
    await useShortcuts();
    page.actions = undefined;
    await find(page, 'button', 'Execute');
    await useShortcuts();
    // Twice would have made two calls, and put the order back.
    await find(page, 'mcpi-result', /Completed/);
    await eventually(async () => expect(await order()).to.deep.equal(before.toReversed()));
    expect((await storeOf(inspector).findCalls({})).ids).to.have.length(3);
  });

  it('warns once of a word that it does not know, which allows nothing', async () => {
    const warn = sinon.stub(console, 'warn');
    try {
      const page = mount((await withFlags()).inspector, '<mcp-flagged actions="Rerun, rating"></mcp-flagged>');
      await find(page, 'p', 'Wrong 1');
      expect(offeredIn(page)).to.deep.equal(CONTROLS.rerun);
      expect(warn.args.map(String).filter((text) => text.includes('"actions": rating.'))).to.have.length(1);
    } finally {
      warn.restore();
    }
  });
});
