import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, EVERYTHING, startOpen, tempFolder } from '../../support/cli.mjs';
import {
  button,
  newProfile,
  pickTool,
  section,
  showView,
  typeArguments,
  violations,
  visit,
} from '../../support/page.mjs';

const PROMPTS = [
  ['Simple Prompt', [], 'simple prompt without arguments'],
  ['Arguments Prompt', ['Oslo', 'Viken'], "What's weather in Oslo, Viken?"],
  ['Team Management', ['Sales', 'Eve'], 'promote Eve to the head of the Sales team'],
  ['Resource Prompt', ['Text', '3'], 'Resource 3: This is a plaintext resource'],
];

const hasFocus = (locator) => locator.evaluate((element) => element.matches(':focus'));

async function tabTo(page, locator, key = 'Tab') {
  await locator.waitFor();
  for (let presses = 0; !(await hasFocus(locator)); presses++) {
    assert.ok(presses < 40, `${key} does not reach ${locator}`);
    await page.keyboard.press(key);
  }
}

async function openView(page, name, key = 'Shift+Tab') {
  await tabTo(page, page.getByRole('tab', { selected: true }).first(), key);
  while (!(await hasFocus(page.getByRole('tab', { name, exact: true })))) await page.keyboard.press('ArrowRight');
}

async function pickNth(page, list, index, key) {
  await tabTo(page, page.getByRole('listbox', { name: list }), key);
  for (const step of ['Home', ...Array(index).fill('ArrowDown'), 'Enter']) await page.keyboard.press(step);
}

async function assertAccessible(page) {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await violations(page), []);
  }
}

test('server-everything, by keyboard alone', async (t) => {
  const { url } = await startOpen(t, tempFolder(), [
    '--name',
    'everything',
    '--',
    process.execPath,
    EVERYTHING,
    'stdio',
  ]);
  const page = await visit(await newProfile(t), url);
  const { keyboard } = page;
  await page.getByRole('option').first().waitFor();

  await t.test('every prompt is completed, previewed and inserted', async () => {
    await page.evaluate(() => addEventListener('mcp-prompt-insert', ({ detail }) => (window.inserted = detail.text)));
    await openView(page, 'Prompts', 'Tab');
    await page.getByText(`${PROMPTS.length} prompts, updated`).waitFor();
    for (const [index, [title, values, text]] of PROMPTS.entries()) {
      await pickNth(page, 'prompts', index, index ? 'Shift+Tab' : 'Tab');
      await page.getByRole('heading', { name: title }).waitFor();
      for (const [place, value] of values.entries()) {
        await tabTo(page, page.locator('mcp-prompts form input').nth(place));
        // The second argument's suggestions depend on the first.
        if (title === 'Team Management') await page.locator(`option[value=${value}]`).waitFor({ state: 'attached' });
        await keyboard.type(value);
      }
      if (values.length) await keyboard.press('Enter');
      await section(page, 'Preview').getByText(text).waitFor();
      await tabTo(page, button(page, 'Insert'));
      await keyboard.press('Space');
      await eventually(async () => assert.ok((await page.evaluate(() => window.inserted)).includes(text)));
    }
    await assertAccessible(page);
  });

  await t.test('every resource and template is read', async () => {
    await openView(page, 'Resources');
    await page.getByText(/[1-9]\d* resources, updated/).waitFor();
    const options = await page.getByRole('listbox', { name: 'resources' }).getByRole('option').all();
    assert.equal(options.length, 9);
    for (const [index, option] of options.entries()) {
      const uri = await option.locator('.clip.mono').innerText();
      await pickNth(page, 'resources', index, index ? 'Shift+Tab' : 'Tab');
      if (uri.includes('{')) {
        await tabTo(page, page.getByRole('combobox', { name: 'resourceId' }));
        await keyboard.type('7');
        await keyboard.press('Enter');
      }
      await page
        .getByRole('group', { name: 'Contents' })
        .getByText(`resource · ${uri.replace('{resourceId}', '7')} ·`)
        .waitFor();
    }
    await tabTo(page, button(page, 'Follow updates'));
    await keyboard.press('Enter');
    await page.getByRole('button', { name: 'Follow updates', pressed: true }).waitFor();
    await assertAccessible(page);
  });

  await t.test("the log holds the server's stderr", async () => {
    await openView(page, 'Log');
    await page.getByRole('option', { name: /resources\/subscribe/ }).waitFor();
    await assertAccessible(page);
    await tabTo(page, page.getByRole('combobox', { name: 'Kind of entry' }));
    await keyboard.type('stderr');
    await tabTo(page, page.getByRole('listbox', { name: 'Log entries' }));
    await keyboard.press('Home');
    await section(page, 'Log entry').getByText('Starting default (STDIO) server').waitFor();
    await assertAccessible(page);
  });

  await t.test('the server is described and restarted', async () => {
    await openView(page, 'Servers');
    const servers = page.getByRole('list', { name: 'Servers' });
    await tabTo(page, button(servers, 'Restart everything'));
    await keyboard.press('Enter');
    await servers.getByText('connected', { exact: true }).waitFor();
    assert.ok(await hasFocus(button(servers, 'Restart everything')));
    await tabTo(page, servers.getByText('Show instructions'));
    await keyboard.press('Enter');
    await servers.getByText('Server Instructions').waitFor();
    await assertAccessible(page);
  });

  await t.test('the tabs make two aligned rows at 320 px', async () => {
    await page.setViewportSize({ width: 320, height: 640 });
    const tabs = page.getByRole('tablist', { name: 'Inspector views' }).getByRole('tab');
    const boxes = await Promise.all((await tabs.all()).map((tab) => tab.boundingBox()));
    assert.deepEqual([new Set(boxes.map(({ x }) => x)).size, new Set(boxes.map(({ y }) => y)).size], [5, 2]);
    assert.ok(boxes.every(({ x, width }) => x + width <= 320));
  });

  await t.test('and Execute brings the result into view', async () => {
    await showView(page, 'Tools');
    await pickTool(page, 'echo');
    await typeArguments(page, '{"message":"narrow"}');
    await keyboard.press('Control+Enter');
    const { y, height } = await page.getByRole('group', { name: 'Result' }).getByText('Echo: narrow').boundingBox();
    assert.ok(y > 0 && y + height <= (await page.locator('mcp-sync').boundingBox()).y, `The result is at ${y} px.`);
  });
});
