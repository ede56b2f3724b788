import { expect } from 'chai';
import { all, click, connected, eventually, find, focused, mount, say, textOf } from '../../../support/in-browser.mjs';

const PIXELS = ['R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==', 'R0lGODlhAQABAIAAAP8AAP///ywAAAAAAQABAAACAUwAOw=='];
const shows = (root, text) => eventually(() => expect(textOf(root)).to.contain(text));
const sidesIn = (root) => all(root, 'del, ins').map(({ textContent }) => textContent);

/** The tool gives `before` once, and then `after`, which may be a function. */
async function diffOf(before, after, annotations = { readOnlyHint: true }) {
  const results = [before];
  const run = () => results.shift() ?? (typeof after === 'function' ? after() : after);
  const inspector = await connected({ next: { annotations, run } });
  await inspector.rerun((await inspector.callTool({ tool: 'next' })).id);
  const page = mount(inspector, '<mcp-history tool="next"></mcp-history>');
  (await find(page, '.toggle')).click();
  const changes = await find(page, '[role=group]', 'Changes');
  await eventually(() => expect(all(page, '.bodies > mcpi-result')).to.have.length(2));
  return { page, changes };
}

describe('the diff of a rerun', () => {
  it('leads, and compares JSON by its paths', async () => {
    const { page, changes } = await diffOf(say('{"a":1,"b":2}'), say('{ "a": 1, "b": 3 }'));
    expect(textOf(changes)).to.equal('1 difference from the first output $.b 2 3 Ignore');
    expect((await find(page, 'mcpi-record-detail')).firstElementChild.localName).to.equal('mcpi-changes');
    await find(page, '.verdict', 'changed');
  });

  it('says when nothing changed', async () => {
    await shows((await diffOf(say('[1,2]'), say('[1, 2]'))).changes, 'Nothing changed');
  });

  it('counts a change of status, and shows a changed image as both images', async () => {
    expect(sidesIn((await diffOf({ ...say('x'), isError: true }, say('x'))).changes)).to.eql([
      'Tool error',
      'Completed',
    ]);
    const { changes } = await diffOf(
      ...PIXELS.map((data) => ({ content: [{ type: 'image', mimeType: 'image/gif', data }] })),
    );
    expect(all(changes, 'img').map(({ src }) => src)).to.eql(PIXELS.map((data) => `data:image/gif;base64,${data}`));
    expect(textOf(changes)).to.not.contain('R0lG');
  });

  it('folds volatile differences into a line that opens, and ignores a field on a click until that is undone', async () => {
    const answer = (rank) => say(JSON.stringify({ uid: crypto.randomUUID(), hits: [{ rank }] }));
    const { page, changes } = await diffOf(answer(1), () => answer(2));
    expect(sidesIn(changes)).to.eql(['1', '2']);
    await click(changes, 'Ignore $.hits[0].rank');
    await shows(changes, 'Nothing that counts has changed');
    await find(page, '.verdict', 'unchanged');
    expect(focused()).to.equal(changes);
    const noise = 'Noise in 2 places: $.uid (varies between control runs); $.hits[*].rank (ignored by you)';
    (await find(changes, 'summary', noise)).click();
    await eventually(() => expect(sidesIn(changes)).to.have.length(4));
    await click(changes, 'Stop ignoring $.hits[*].rank');
    await shows(changes, '1 difference from');
    await click(changes, 'Count $.uid');
    await shows(changes, '2 differences from');
  });

  it('ignores one span of a line, and still counts the other', async () => {
    const { changes } = await diffOf(say('From east: all open'), say('From west: all closed'));
    await click(changes, 'Ignore text, line 1 “east”');
    await shows(changes, 'text ~ From <any>: all');
    await eventually(() => expect(all(changes, 'mark').map(textOf)).to.eql(['open', 'closed']));
  });

  it('says why it is unknown for a tool with no hints, and one button settles it', async () => {
    const { page, changes } = await diffOf(say('{"n":2}'), say('{"n":3}'), {});
    await shows(changes, 'may be noise, or the effect of other calls. next may write, so it was not sent again');
    await find(page, '.verdict', 'unknown');
    await click(changes, 'It only reads: check now');
    await find(page, '.verdict', /^changed/);
  });

  it('stays small for huge outputs, and still shows where they part', async () => {
    const line = 'x '.repeat(500_000);
    const long = (await diffOf(say(`${line}old`), say(`${line}new`))).changes;
    expect(all(long, 'mark').map(textOf)).to.eql(['old', 'new']);
    expect(textOf(long).length).to.be.below(400);
    const rows = (on) => say(JSON.stringify(Array.from({ length: 5000 }, (_, id) => ({ id, on }))));
    const { changes } = await diffOf(rows(true), rows(false));
    expect(sidesIn(changes)).to.have.length(60);
    await shows(changes, '4,970 not shown');
  });
});
