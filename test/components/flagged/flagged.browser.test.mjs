import { expect } from 'chai';
import { writeProposal } from '../../../src/project/proposals.ts';
import { all, click, connected, eventually, find, mount, press, say, textOf } from '../../support/in-browser.mjs';
import { newFolder } from '../../support/stored.mjs';

const SAFE = { readOnlyHint: true };
const shows = (root, text) => eventually(() => expect(textOf(root)).to.contain(text));
const rowsIn = (root) => all(root, '[part=row]');
const lists = (root, inputs) =>
  eventually(() => expect(rowsIn(root).map(({ record }) => JSON.parse(record.first.inputPreview).n)).to.eql(inputs));

/** Flags a call of each named tool, with `n` counting from 1. Every tool says `server.words`. */
async function withFlags(...tools) {
  const server = { words: 'wrong', calls: 0 };
  const tool = { annotations: SAFE, run: () => (server.calls++, say(server.words)) };
  const inspector = await connected({ a: tool, b: tool });
  const ids = [];
  for (const [index, name] of tools.entries()) {
    ids.push((await inspector.callTool({ tool: name, input: { n: index + 1 } })).id);
    await inspector.rate(ids[index], 'bad', `Bug ${index + 1}`);
  }
  return { server, inspector, ids };
}

describe('<mcp-flagged>', () => {
  it('lists the flags of every tool, and reorders, reruns and archives them in place', async () => {
    const { server, inspector, ids } = await withFlags('a', 'b', 'a');
    const page = mount(inspector, '<mcp-flagged></mcp-flagged>');
    await lists(page, [1, 2, 3]);
    expect((await find(rowsIn(page)[2], 'textarea')).value).to.equal('Bug 3');
    (await find(rowsIn(page)[2], '.handle')).focus();
    await press('ArrowUp');
    await eventually(async () => expect((await inspector.getRecord(ids[2])).priority).to.equal(1));
    await lists(page, [2, 3, 1]);

    server.words = 'right';
    await click(rowsIn(page)[1], 'Rerun');
    await shows(rowsIn(page)[1], '1 difference from the flagged output text, line 1 wrong right');
    await click(rowsIn(page)[1], 'Good');
    await lists(page, [1, 2]);
  });

  it('gives a long list one line for each flag with no news, a score and a search', async () => {
    const { server, inspector, ids } = await withFlags(...'ababababa');
    await inspector.rerun(ids[0]);
    server.words = 'right';
    await inspector.rerun(ids[1]);
    const page = mount(inspector, '<mcp-flagged></mcp-flagged>');
    await shows(page, '9 flagged (1 changed, 1 unchanged)');
    await eventually(() => expect(all(page, 'textarea').map(({ value }) => value)).to.eql(['Bug 2']));
    Object.assign(await find(page, 'input', 'Search the flags'), { value: 'bug 7' }).dispatchEvent(new Event('input'));
    await lists(page, [7]);
  });

  it('shows an archived record that regressed, until its new output is judged good', async () => {
    const { server, inspector, ids } = await withFlags('a');
    server.words = 'right';
    await inspector.rerun(ids[0]);
    await inspector.rate(ids[0], 'good');
    const page = mount(inspector, '<mcp-flagged></mcp-flagged>');
    await shows(page, 'Nothing is flagged');
    server.words = 'other';
    await inspector.rerun(ids[0]);
    await shows(page, 'Regressed: 1 difference from the output that was judged good text, line 1 right other');
    (await find(page, '.toggle')).click();
    await find(page, 'mcpi-result', /^Good output .* right$/);
    await click(page, 'Good');
    await lists(page, []);
    expect(await inspector.getRecord(ids[0])).to.include({ rating: 'good', change: 'same' });
  });

  it("shows an agent's proposal and the record's tests, and Accept archives it", async () => {
    const { server, inspector, ids } = await withFlags('a');
    await inspector.syncTo(await newFolder());
    const { files } = await inspector.sync();
    const page = mount(inspector, '<mcp-flagged></mcp-flagged>');
    await lists(page, [1]);
    const saved = { name: 'Says right', record: ids[0], steps: [{ tool: 'a' }] };
    await files.write('.mcp-inspector/tests/says-right.json', JSON.stringify(saved));
    await writeProposal(files, {
      id: ids[0],
      note: 'Fixed <b>it</b>',
      proposedAt: new Date(Date.now() + 5).toISOString(),
    });
    await shows(page, 'The agent proposes: Fixed <b>it</b> The latest output is still the flagged one.');
    await shows(page, 'Test Says right not run yet');

    server.words = 'right';
    await inspector.rerun(ids[0]);
    await eventually(() => expect(textOf(page)).to.not.contain('still the flagged one'));
    await click(page, 'Accept');
    await lists(page, []);
    expect((await inspector.getRecord(ids[0])).rating).to.equal('good');
    await eventually(async () => expect(await files.list('.mcp-inspector/proposals')).to.eql(['.gitignore']));
  });

  it("is the panel's second tab, with a count; tools count theirs; Edit loads arguments and sends nothing", async () => {
    const { server, inspector } = await withFlags('a', 'b', 'b');
    const page = Object.assign(document.createElement('mcp-inspector'), { inspector });
    document.body.append(page);
    await find(await find(page, '[role=option]', /^b/), '[role=img]', '2 flagged');
    const tab = all(page, '[role=tab]')[1];
    expect(textOf(tab)).to.equal('Flagged 3');
    tab.click();
    const list = await find(page, 'mcp-flagged');
    await lists(list, [1, 2, 3]);
    await click(rowsIn(list)[2], 'Edit');
    await find(page, '[role=tab][aria-selected=true]', 'Tools');
    await eventually(async () => expect(JSON.parse((await find(page, 'mcpi-arguments')).text)).to.eql({ n: 3 }));
    expect(server.calls).to.equal(3);
  });
});

describe("a record's row", () => {
  it('shows the new output of a rerun that a session filter leaves out of the list', async () => {
    const { inspector } = await withFlags();
    const old = { id: 'old', sessionId: 'past', server: 's', toolName: 'a', input: { n: 1 }, result: say('before') };
    await inspector.importCalls([{ ...old, startedAt: new Date(Date.now() - 1000).toISOString(), durationMs: 1 }]);
    const page = mount(inspector, '<mcp-history session="past"></mcp-history>');
    (await find(page, '.toggle')).click();
    await click(page, 'Rerun');
    await find(page, 'mcpi-result', /^Latest output .* wrong$/);
    await shows(page, '1 difference');
  });

  it('of a rerun says what Delete will take, and takes nothing until that is confirmed', async () => {
    const { inspector, ids } = await withFlags('a');
    await inspector.rerun(ids[0]);
    const page = mount(inspector, '<mcp-history></mcp-history>');
    await lists(page, [1, 1]);
    (await find(page, '.toggle')).click();
    await click(page, 'Delete');
    await find(page, '#question', /whole record.*first call.*flag/);
    expect((await inspector.getRecord(ids[0])).rating).to.equal('bad');
    await click(page, 'Delete the record');
    await lists(page, []);
  });

  it('says that the agent cannot see a comment with no rating', async () => {
    const { inspector, ids } = await withFlags('a');
    await inspector.rate(ids[0], null);
    const page = mount(inspector, '<mcp-history tool="a"></mcp-history>');
    await shows(page, 'Not rated, so your agent cannot see this comment: Bug 1');
    await inspector.rate(ids[0], 'bad');
    await eventually(() => expect(textOf(page)).to.not.contain('cannot see'));
  });
});

describe('a record with large outputs that was rerun', () => {
  it('gives its verdict, and shows the outputs only when asked', async () => {
    const big = { annotations: { readOnlyHint: true }, run: () => say('word '.repeat(2_100_000)) };
    const inspector = await connected({ big });
    const { id } = await inspector.callTool({ tool: 'big' });
    await inspector.rerun(id);
    const page = mount(inspector, '<mcp-history tool="big"></mcp-history>');
    (await find(page, '.toggle')).click();
    await find(page, '.headline', /Nothing changed/);
    expect(all(page, 'mcpi-result')).to.have.length(0);
    await click(page, 'Show them');
    await eventually(() => expect(all(page, 'mcpi-result')).to.have.length(2));
  });
});
