import { expect } from 'chai';
import {
  all,
  click,
  connected,
  eventually,
  find,
  focused,
  mount,
  press,
  say,
  textOf,
  TOOLS,
  type,
  storeOf,
} from '../../support/in-browser.mjs';

const rowsIn = (page, name) => all(page, `section[aria-label=${name}] [part=row]`);
const inputsIn = (page, name) => rowsIn(page, name).map((row) => JSON.parse(row.record.first.inputPreview).a);
const shows = (page, name, inputs) => eventually(() => expect(inputsIn(page, name)).to.eql(inputs));

async function history(count, tool = 'sum', tools = TOOLS) {
  const inspector = await connected(tools);
  const ids = [];
  for (let a = 1; a <= count; a++) ids.push((await inspector.callTool({ tool, input: { a } })).id);
  const page = mount(inspector, `<mcp-history tool="${tool}"></mcp-history>`);
  await eventually(() => expect(rowsIn(page, 'Unrated').length).to.equal(count));
  return { inspector, page, ids };
}

async function open(row) {
  (await find(row, 'button[aria-expanded]')).click();
  await find(row, 'mcpi-result');
  return row;
}

describe("a tool's history", () => {
  it('shows a new row collapsed and first, with a red dot on error', async () => {
    const { inspector, page } = await history(1, 'fail');
    await inspector.callTool({ tool: 'sum', input: { a: 9 } });
    await inspector.callTool({ tool: 'fail', input: { a: 2 } });
    await shows(page, 'Unrated', [2, 1]);
    const [row] = rowsIn(page, 'Unrated');
    expect((await find(row, 'button')).ariaExpanded).to.equal('false');
    expect(getComputedStyle(await find(row, '.dot', 'Tool error')).borderColor).to.equal('rgb(189, 32, 32)');
    expect(textOf(row)).to.match(/fail .*It broke .*\d+ m?s \d\d:\d\d:\d\d/);
    expect(row.offsetHeight).to.equal(28);
  });

  it('shows the newest 25 unrated calls, and the rest on request', async () => {
    const { inspector, page } = await history(25);
    await inspector.callTool({ tool: 'sum', input: { a: 26 } });
    const newestFirst = Array.from({ length: 26 }, (_, n) => 26 - n);
    await shows(page, 'Unrated', newestFirst.slice(0, 25));
    await click(page, 'Show more');
    await shows(page, 'Unrated', newestFirst);
  });

  it('keeps a row open, with its focus and half-typed comment, when flagging moves it', async () => {
    const { inspector, page, ids } = await history(1);
    const row = await open(rowsIn(page, 'Unrated')[0]);
    (await find(row, 'textarea', 'Comment')).focus();
    await type('Should <i>');
    await inspector.rate(ids[0], 'bad');
    await shows(page, 'Flagged', [1]);
    await type('be 42');
    await eventually(async () => expect((await storeOf(inspector).record(ids[0])).comment).to.equal('Should <i>be 42'));
    expect((await find(row, 'button', 'Bad')).ariaPressed).to.equal('true');
    expect(all(page, 'i').length).to.equal(0);
  });

  it('archives on Good, and takes a rating back on a second press', async () => {
    const { page } = await history(1);
    await click(await open(rowsIn(page, 'Unrated')[0]), 'Good');
    const fold = await find(page, 'button', 'Archived 1');
    expect([fold.ariaExpanded, rowsIn(page, 'Archived').length]).to.eql(['false', 0]);
    expect(focused() === fold).to.equal(true);
    await press('Enter');
    await shows(page, 'Archived', [1]);
    await click(page, 'Good');
    await shows(page, 'Unrated', [1]);
  });

  it('reorders flagged rows, and only those, by keyboard', async () => {
    const { inspector, page, ids } = await history(4);
    for (const id of ids.slice(0, 3)) await inspector.rate(id, 'bad');
    (await find(page, 'button', 'Reorder, priority 3')).focus();
    await press('ArrowUp');
    await shows(page, 'Flagged', [1, 3, 2]);
    await press('ArrowUp');
    await shows(page, 'Flagged', [3, 1, 2]);
    expect((await storeOf(inspector).record(ids[2])).priority).to.equal(1);
    expect(all(rowsIn(page, 'Unrated')[0], '.handle').length).to.equal(0);
  });

  it('moves through rows by arrow keys and opens one with Enter', async () => {
    const { page } = await history(2);
    (await find(page, 'button', 'Unrated 2')).focus();
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await press(key);
    await eventually(() => expect(rowsIn(page, 'Unrated').map((row) => row.open)).to.eql([false, true]));
  });

  it('undoes Delete and Clear', async () => {
    const { inspector, page, ids } = await history(3);
    await inspector.rate(ids[0], 'bad', 'kept');
    await shows(page, 'Flagged', [1]);
    await click(await open(rowsIn(page, 'Flagged')[0]), 'Delete');
    await shows(page, 'Flagged', []);
    await click(page, 'Undo');
    await shows(page, 'Flagged', [1]);
    await click(page, 'Clear Unrated');
    await shows(page, 'Unrated', []);
    await eventually(() => expect(textOf(page)).to.include('Deleted 2 records'));
    await click(page, 'Undo');
    await shows(page, 'Unrated', [3, 2]);
    expect(inputsIn(page, 'Flagged')).to.eql([1]);
  });

  it('asks before it reruns a tool that may be destructive, then shows both outputs', async () => {
    let runs = 0;
    const { page } = await history(1, 'plain', { plain: { run: () => say(`run ${++runs}`) } });
    const row = await open(rowsIn(page, 'Unrated')[0]);
    await click(row, 'Rerun');
    await eventually(() => expect(textOf(focused())).to.equal('Cancel'));
    await press('Escape');
    await click(row, 'Rerun');
    expect(runs).to.equal(1);
    await click(row, 'Run anyway');
    await eventually(() => expect(textOf(row)).to.match(/First output.*run 1.*Latest output.*run 2/));
    expect(rowsIn(page, 'Unrated').length).to.equal(1);
    await find(row, '[role=img]', /^Rerun/);
  });

  it('follows the selected tool when its attribute is empty', async () => {
    const { inspector } = await history(1);
    const page = mount(inspector, '<mcp-history tool></mcp-history>');
    const tools = mount(inspector, '<mcp-tools></mcp-tools>');
    await eventually(() => expect(textOf(page)).to.include('Pick a tool'));
    (await find(tools, '[role=option]', /^sum/)).click();
    await shows(page, 'Unrated', [1]);
    (await find(tools, '[role=option]', /^fail/)).click();
    await eventually(() => expect(textOf(page)).to.include('Unrated 0'));
  });

  it('keeps four badges within 30% of a row at any width, however long the name', async () => {
    const annotations = { readOnlyHint: true, destructiveHint: true, idempotentHint: true, openWorldHint: true };
    const name = 'long_'.repeat(20);
    const { page } = await history(1, name, { [name]: { annotations, run: () => say('') } });
    const [row] = rowsIn(page, 'Unrated');
    await find(row, '[part=badge]');
    for (const width of [200, 320, 560, 1920]) {
      page.firstChild.style.width = `${width}px`;
      const boxes = all(row, '[part=badge]').map((badge) => badge.getBoundingClientRect());
      expect(boxes[3].right - boxes[0].left).to.be.within(50, width * 0.3);
    }
  });
});
