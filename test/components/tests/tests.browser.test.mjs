import { EditorView } from '@codemirror/view';
import { expect } from 'chai';
import {
  all,
  click,
  connected,
  eventually,
  find,
  focused,
  mount,
  say,
  textOf,
  TOOLS,
  storeOf,
} from '../../support/in-browser.mjs';
import { newFolder } from '../../support/stored.mjs';

const shows = (root, text) => eventually(() => expect(textOf(root)).to.contain(text));
const sum = (equals) => ({ tool: 'sum', input: { a: 40, b: 2 }, expect: { equals } });
const SAFE = { readOnlyHint: true };

async function fill(root, selector, value) {
  Object.assign(await find(root, selector), { value }).dispatchEvent(new Event('input'));
}

async function retype(root, text) {
  const editor = await find(root, 'mcpi-test-editor');
  const view = EditorView.findFromDOM(await find(editor, '.cm-editor'));
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  await eventually(() => expect(editor.value).to.equal(text));
}

/** Links a real folder in the origin's private file system, with `tests` (id: steps, or a file's text) in it. */
async function linkProject(inspector, tests = {}) {
  await inspector.syncTo(await newFolder());
  const { files } = await inspector.sync();
  for (const [id, steps] of Object.entries(tests)) {
    await files.write(`.mcp-inspector/tests/${id}.json`, typeof steps === 'string' ? steps : JSON.stringify({ steps }));
  }
  return files;
}

async function openRecord(inspector, tool) {
  const page = mount(inspector, `<mcp-history tool="${tool}"></mcp-history>`);
  (await find(page, '.toggle')).click();
  return page;
}

async function openForm(page) {
  await click(page, 'Save as test');
  await shows(page, 'roven');
  await click(page, 'Edit the test…');
}

async function flagged(inspector, tool, input = {}) {
  const { id } = await inspector.callTool({ server: 's', tool, input });
  await inspector.rate(id, 'bad');
  return id;
}

describe('Save as test', () => {
  it('expects a good output, names the place of a mistake, and never replaces a test', async () => {
    const inspector = await connected();
    const files = await linkProject(inspector, { taken: [sum('42')] });
    await inspector.callTool({ tool: 'sum', input: { a: 40, b: 2 } });
    const page = await openRecord(inspector, 'sum');
    await openForm(page);
    const editor = await find(page, 'mcpi-save-test');
    const expectation = await find(editor, 'mcpi-test-editor');
    expect(JSON.parse(expectation.value)).to.eql({ text: '42' });
    await fill(editor, 'textarea', 'say "42"\nand stop');
    expect(JSON.parse(expectation.value)).to.eql({ text: 'say "42"\nand stop' });

    for (const [text, error] of [
      ['{"maxMs": "soon"}', 'expect.maxMs must be'],
      ['{"equal": "42"}', 'equal'],
      ['{"equals": "1", "equals": "2"}', 'given twice'],
    ]) {
      await retype(editor, text);
      await click(editor, 'Save test');
      await shows(await find(editor, '[role=alert]'), error);
    }
    await retype(editor, '{"contains": "4"}');
    await fill(editor, 'input', 'Taken');
    await click(editor, 'Save test');
    await shows(editor, 'already exists');
    await fill(editor, 'input', 'Adds up');
    await click(editor, 'Save test');
    await shows(editor, 'tests/adds-up.json');
    expect(await files.list('.mcp-inspector/tests')).to.have.members(['taken.json', 'adds-up.json']);
    const { server, steps } = JSON.parse(await files.read('.mcp-inspector/tests/adds-up.json'));
    expect({ server, steps }).to.eql({ server: 's', steps: [{ ...sum(), expect: { contains: '4' } }] });
    await click(editor, 'Dismiss');
    expect(textOf(focused())).to.equal('Save as test');
  });

  it('keeps the draft until a folder is linked, and does not expect a flagged output', async () => {
    const inspector = await connected();
    await flagged(inspector, 'sum');
    const page = await openRecord(inspector, 'sum');
    await click(page, 'Save as test');
    await find(page, 'mcpi-sync-view');
    await fill(page, 'form input', 'Mine');
    await linkProject(inspector);
    await eventually(() => expect(all(page, 'form .primary')[0].disabled).to.equal(false));
    await click(page, 'Save test');
    await shows(page, 'expect.contains must be');
    expect((await find(page, 'form input')).value).to.equal('Mine');
  });
});

describe('Save as test, for a read-only tool with a big result', () => {
  it('leaves open what varies, and adds a clicked value', async () => {
    let calls = 0;
    const items = Array.from({ length: 3000 }, (_, id) => ({ id, title: `Item number ${id}` }));
    const list = { annotations: SAFE, run: () => say(JSON.stringify({ served: ++calls, items })) };
    const inspector = await connected({ list });
    const files = await linkProject(inspector);
    await inspector.callTool({ tool: 'list' });
    const page = await openRecord(inspector, 'list');
    await openForm(page);
    await shows(page, 'only a few values are expected');
    await click(page, '$.items');
    await click(page, '$.items[3]');
    await click(page, '$.items[3].id is 3');
    await click(page, 'Save test');
    await shows(page, 'tests/list.json');
    const [step] = JSON.parse(await files.read('.mcp-inspector/tests/list.json')).steps;
    expect(step.expect.at).to.eql({
      '$.served': '<number>',
      '$.items[0]': items[0],
      '$.items[-1].id': 2999,
      '$.items[3].id': 3,
    });
    await shows(page, 'Proven: it passed twice.');
    expect(all(page, '[part=row]')).to.have.length(1);
  });
});

describe('<mcp-tests>', () => {
  async function showTests(tests, tools = TOOLS) {
    const inspector = await connected(tools);
    const files = await linkProject(inspector, tests);
    const page = mount(inspector, '<mcp-tests></mcp-tests>');
    await find(page, '.toggle');
    return { page, files };
  }

  it('runs every test beside a broken file, explains a failure, and marks a run stale', async () => {
    const { page, files } = await showTests({
      bad: [sum('43'), sum('42')],
      broken: '{"steps": 1}',
      good: [{ ...sum(), expect: { matches: '^4\\d$' } }],
      lost: [{ tool: 'gone' }],
    });
    await shows(page, 'broken.json: steps must be an array');
    await click(page, 'Run all');
    await shows(page, '1 passed, 1 failed, 1 could not run.');
    await click(page, /^bad .* failed/);
    await find(page, '.removed', '- 43');
    await find(page, '.added', '+ 42');
    await shows(page, 'skipped Step 2 (sum)');

    await files.write('.mcp-inspector/tests/bad.json', JSON.stringify({ steps: [sum('42')] }));
    await find(page, '.toggle', /failed stale/);
    await click(page, 'Run bad');
    await shows(await find(page, '.steps'), 'passed Step 1 (sum)');
    await click(page, /^failed stale/);
    await find(page, '.removed', '- 43');
  });

  it('says what a test asserts, and edits its file unless that has changed meanwhile', async () => {
    const path = '.mcp-inspector/tests/a.json';
    const text = '// Adds\n{"steps": [{"tool": "sum", "expect": {"at": {"$.n": 1}}}]}';
    const { page, files } = await showTests({ a: text });
    await click(page, /^a 1 step/);
    await shows(page, '$.n is 1');
    await click(page, 'Edit');
    await retype(page, text.replace('$.n', 'n'));
    await click(page, 'Save test');
    await shows(page, 'n is not a JSONPath');
    await retype(page, text.replace('1', '2'));
    await files.write(path, `${text} `);
    await click(page, 'Save test');
    await shows(page, 'has changed since it was read');
    await files.write(path, text);
    await click(page, 'Save test');
    await shows(page, '$.n is 2');
    expect(await files.read(path)).to.equal(text.replace('1', '2'));
  });

  it('searches, counts, shows only the failures, and reruns those', async () => {
    const sent = [];
    const echo = { annotations: SAFE, run: ({ n }) => (sent.push(n), say(String(n))) };
    const tests = Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((n) => [`t${n}`, [{ tool: 'echo', input: { n }, expect: { equals: String(n % 6) } }]]),
    );
    const { page } = await showTests(tests, { echo });
    const listed = (names) =>
      eventually(() => expect(all(page, '.toggle').map((one) => textOf(one).split(' ')[0])).to.eql(names));
    await click(page, 'Run all');
    await shows(page, '5 passed, 1 failed.');
    await fill(page, '[aria-label="Search tests"]', 'T2 echo');
    await listed(['t2']);
    await fill(page, '[aria-label="Search tests"]', '');
    await click(page, 'Only failures');
    await listed(['t6']);
    sent.length = 0;
    await click(page, 'Rerun failed');
    await shows(page, '0 passed, 1 failed.');
    expect(sent).to.eql([6]);
  });

  it('asks once about all risky tools, nested ones too, and calls nothing on a no', async () => {
    let calls = 0;
    const run = () => say(String(++calls));
    const tests = { a: [{ tool: 'drop' }], b: [{ run_test: 'c' }], c: [{ tool: 'wipe' }] };
    const { page } = await showTests(tests, { drop: { run }, wipe: { run } });
    await click(page, 'Run b');
    await shows(page, 'wipe may delete');
    await click(page, 'Cancel');
    await shows(page, 'Cancelled after 0 of 1.');
    expect(calls).to.equal(0);
    await click(page, 'Run all');
    await shows(page, 'drop, wipe may delete');
    await click(page, 'Run anyway');
    await shows(page, '3 passed, 0 failed.');
    expect(textOf(focused())).to.equal('Close');
  });

  it('cancels a call that hangs, and stores no run for it', async () => {
    let isCalled = false;
    const hang = { annotations: SAFE, run: () => new Promise(() => (isCalled = true)) };
    const { page, files } = await showTests({ a: [sum('42')], b: [{ tool: 'hang' }] }, { ...TOOLS, hang });
    await click(page, 'Run all');
    await eventually(() => expect(isCalled).to.equal(true));
    await shows(page, 'Running 2 of 2: b');
    await click(page, 'Cancel');
    await shows(page, 'Cancelled after 1 of 2.');
    expect(await files.list('.mcp-inspector/results')).to.have.members(['.gitignore', 'a']);
  });

  it('deletes a test or a broken file after asking', async () => {
    const { page, files } = await showTests({ a: [sum('42')], broken: '{' });
    for (const id of ['a', 'broken']) {
      await click(page, `Delete ${id}`);
      await click(page, 'Delete test');
      await eventually(() => expect(all(page, `[aria-label="Delete ${id}"], [role=alertdialog]`)).to.have.length(0));
    }
    await shows(page, 'No tests yet');
    expect(await files.list('.mcp-inspector/tests')).to.eql([]);
  });
});

describe("a host's beforeCall", () => {
  for (const [how, refuse, message] of [
    ['false', () => false, 'nothing was sent'],
    ['an error', () => Promise.reject(new Error('Ask an admin.')), 'Ask an admin.'],
  ]) {
    it(`stops a test's calls, its cleanup and the control runs of Save as test, with ${how}`, async () => {
      let calls = 0;
      const tools = { sum: { annotations: SAFE, run: () => (calls++, say('42')) } };
      const inspector = await connected(tools, { beforeCall: () => !calls || refuse() });
      const files = await linkProject(inspector, { a: JSON.stringify({ steps: [sum('42')], cleanup: [sum('42')] }) });
      await inspector.callTool({ tool: 'sum' });
      const record = await openRecord(inspector, 'sum');
      await click(record, 'Save as test');
      await shows(record, 'A control run failed.');
      await shows(record, 'Not proven.');
      await eventually(async () => expect(await files.list('.mcp-inspector/tests')).to.have.length(2));
      const page = mount(inspector, '<mcp-tests></mcp-tests>');
      await click(page, 'Run a');
      await shows(page, '0 passed, 0 failed, 1 could not run.');
      await shows(page, message);
      expect(calls).to.equal(1);
    });
  }
});

describe('Rerun flagged', () => {
  it('goes by priority, asks once, and says what changed', async () => {
    let seen = [];
    let isFixed = false;
    const inspector = await connected({
      echo: { run: ({ n }) => (seen.push(n), say(isFixed && n === 2 ? 'new' : 'old')) },
    });
    const ids = [];
    for (const n of [1, 2, 3]) ids.push(await flagged(inspector, 'echo', { n }));
    await storeOf(inspector).moveFlagged(ids[0], undefined);
    await storeOf(inspector).moveFlagged(ids[2], ids[1]);
    [seen, isFixed] = [[], true];
    const page = mount(inspector, '<mcp-history tool="echo"></mcp-history>');
    await click(page, 'Rerun flagged');
    await click(page, 'Run anyway');
    await shows(page, '0 outputs changed, 2 did not, 1 unknown.');
    expect(seen).to.eql([3, 2, 1]);
    await find(page, 'details', /^Unknown: echo .*2.* 1 difference from the flagged output.* text, line 1 old new/);
  });

  it('spans tools from <mcp-tests>, and names what could not be sent', async () => {
    const inspector = await connected();
    const other = { sessionId: 'x', server: 'away', toolName: 'far', input: {}, result: say('1'), durationMs: 1 };
    await inspector.importCalls([{ ...other, id: 'far', startedAt: new Date().toISOString() }]);
    await inspector.rate('far', 'bad');
    await flagged(inspector, 'sum');
    await flagged(inspector, 'fail');
    await storeOf(inspector).hide([await flagged(inspector, 'wipe')], Date.now() + 60_000);
    const page = mount(inspector, '<mcp-tests></mcp-tests>');
    await click(page, 'Rerun flagged');
    expect(textOf(await find(page, '#question'))).to.match(/^fail may/);
    await click(page, 'Run anyway');
    await shows(page, '0 outputs changed, 2 did not, 1 not sent.');
    await shows(page, 'Not sent: far {}. No server is called "away"');
  });

  it('outlives the history that began it, and any other view can cancel it', async () => {
    let calls = 0;
    const inspector = await connected({
      slow: { annotations: SAFE, run: () => (++calls > 2 ? new Promise(() => {}) : say('ok')) },
    });
    for (const n of [1, 2]) await flagged(inspector, 'slow', { n });
    const first = mount(inspector, '<mcp-history tool="slow"></mcp-history>');
    await click(first, 'Rerun flagged');
    await eventually(() => expect(calls).to.equal(3));
    first.remove();
    const tests = mount(inspector, '<mcp-tests></mcp-tests>');
    await click(tests, 'Rerun flagged');
    await shows(tests, 'A job is in progress');
    const history = mount(inspector, '<mcp-history></mcp-history>');
    await shows(history, 'Running 1 of 2');
    await click(history, 'Cancel');
    for (const view of [history, tests]) await shows(view, 'Cancelled after 0 of 2.');
    expect(calls).to.equal(3);
  });

  it('stops at Cancel', async () => {
    let calls = 0;
    const inspector = await connected({
      slow: { annotations: SAFE, run: () => (++calls > 2 ? new Promise(() => {}) : say('ok')) },
    });
    for (const n of [1, 2]) await flagged(inspector, 'slow', { n });
    const page = mount(inspector, '<mcp-history tool="slow"></mcp-history>');
    await click(page, 'Rerun flagged');
    await eventually(() => expect(calls).to.equal(3));
    await click(page, 'Cancel');
    await shows(page, 'Cancelled after 0 of 2.');
    expect(calls).to.equal(3);
  });
});
