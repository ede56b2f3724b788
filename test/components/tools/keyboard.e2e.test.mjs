import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, EVERYTHING, startOpen, tempFolder } from '../../support/cli.mjs';
import { button, newProfile, pickTool, typeArguments, violations, visit } from '../../support/page.mjs';

const MAX_TABS = 80;

async function openEverything(t) {
  const { url } = await startOpen(t, tempFolder(), ['--name', 'everything', '--', process.execPath, EVERYTHING]);
  const page = await visit(await newProfile(t), url);
  await page.getByText('everything asks for roots').waitFor();
  return page;
}

/** Presses Tab, or Shift+Tab, until `target` has the focus. */
async function tabTo(page, target, key = 'Tab') {
  const element = await target.elementHandle();
  for (let presses = 0; !(await element.evaluate((node) => node.matches(':focus'))); presses++) {
    assert.ok(presses < MAX_TABS, `${key} does not reach ${target}`);
    await page.keyboard.press(key);
  }
}

async function activate(page, target, key) {
  await tabTo(page, target, key);
  await page.keyboard.press('Enter');
}

async function typeIn(page, target, text, key) {
  await tabTo(page, target, key);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type(text);
}

const field = (scope, name) => scope.getByRole('textbox', { name, exact: true });

async function questionOn(page) {
  await page.locator('[role=dialog]:focus').waitFor();
  return page.getByRole('dialog');
}

/** What to type in each tool's form, how to answer its question, and what its result holds. */
const TOOLS = {
  echo: { fields: { message: 'hello' }, shows: /Echo: hello/ },
  'get-annotated-message': {},
  // Its result is the environment, which must not reach a failure message.
  'get-env': {},
  'get-resource-links': {},
  'get-resource-reference': {},
  'get-roots-list': { shows: /file:\/\/\/project/ },
  'get-structured-content': { shows: /temperature/ },
  'get-sum': { fields: { a: '40', b: '2' }, shows: /42/ },
  'get-tiny-image': {},
  // Left unset, `data` defaults to a remote URL.
  'gzip-file-as-resource': { fields: { data: 'data:text/plain,hello' }, shows: /\.gz/ },
  'simulate-research-query': { fields: { topic: 'otters' }, shows: /Research Report: otters/ },
  'toggle-simulated-logging': {},
  'toggle-subscriber-updates': {},
  'trigger-elicitation-request': {
    async answer(page, dialog) {
      await activate(page, button(dialog, 'Accept'));
      await dialog.getByText(/Not sent.*"name"/).waitFor();
      await typeIn(page, field(dialog, 'name'), 'Ada', 'Shift+Tab');
      await activate(page, button(dialog, 'Accept'));
    },
    shows: /Ada/,
  },
  'trigger-long-running-operation': { fields: { duration: '0.2', steps: '2' }, shows: /completed/ },
  'trigger-sampling-request': {
    fields: { prompt: 'Hello?' },
    async answer(page, dialog) {
      await typeIn(page, field(dialog, 'Reply'), 'Hi there');
      await activate(page, button(dialog, 'Send'));
    },
    shows: /Hi there/,
  },
  'trigger-url-elicitation': {
    fields: { url: 'https://example.invalid/' },
    answer: (page, dialog) => activate(page, button(dialog, 'Decline')),
    shows: /declined/,
  },
};

test('every tool of server-everything runs by keyboard alone', async (t) => {
  const page = await openEverything(t);
  await activate(page, button(page, 'Set roots'));
  await typeIn(page, page.getByRole('textbox', { name: 'Roots' }), '/project');
  await activate(page, button(page, 'Share'));
  const listed = async () => {
    const tools = await page.evaluate(() => document.querySelector('mcp-inspector').inspector.listTools());
    return tools.map(({ name }) => name).sort();
  };
  await eventually(async () => assert.deepEqual(await listed(), Object.keys(TOOLS)));

  const runner = page.locator('mcpi-tool-runner');
  for (const [index, [name, { fields = {}, answer, shows }]] of Object.entries(TOOLS).entries()) {
    await typeIn(page, page.getByRole('searchbox', { name: 'Search tools' }), name, index ? 'Shift+Tab' : 'Tab');
    await page.keyboard.press('Enter');
    await page.locator('mcp-tool-card header code').getByText(name, { exact: true }).waitFor();
    if (!index) await activate(page, button(page, 'Form'));
    for (const [key, text] of Object.entries(fields)) {
      await typeIn(page, field(runner, key), text);
      assert.equal(await field(runner, key).inputValue(), text);
    }
    await activate(page, button(page, 'Execute'));
    if (answer) await answer(page, await questionOn(page));
    await eventually(async () => {
      assert.match(await runner.locator('mcpi-result .status').innerText(), /Completed/, name);
      if (shows) assert.match(await runner.getByRole('group', { name: 'Result' }).innerText(), shows);
    });
    assert.ok(await button(page, 'Execute').evaluate((node) => node.matches(':focus')), `${name} lost the focus`);
  }
});

test('axe finds nothing on the Tools view, in light and dark', async (t) => {
  const page = await openEverything(t);
  async function audit(state) {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      assert.deepEqual(await violations(page), [], `${state}, ${colorScheme}`);
    }
  }
  await pickTool(page, 'get-sum');
  await typeArguments(page, '{"a":"007","b":2,"extra":[]}');
  await page.getByText('You can still send it').waitFor();
  await button(page, 'Set roots').click();
  await audit('JSON');
  await button(page, 'Form').click();
  await field(page, 'b').fill('-');
  await audit('form');
  await pickTool(page, 'trigger-elicitation-request');
  await button(page, 'Execute').click();
  await button(await questionOn(page), 'Accept').click();
  await page.getByText('Not sent').waitFor();
  await audit('question');
});
