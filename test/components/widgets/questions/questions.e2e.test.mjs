import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, FILESYSTEM, inRepo, startOpen, tempFolder } from '../../../support/cli.mjs';
import { button, newProfile, pickTool, showView, rows, visit, typeArguments } from '../../../support/page.mjs';
import { serveHttp } from '../../../support/servers/http.mjs';

const result = (page) => page.getByRole('group', { name: 'Result', exact: true });
const editor = (page) => page.getByRole('textbox', { name: 'Arguments' });
const hasFocus = (locator) =>
  locator
    .and(locator.page().locator(':focus'))
    .waitFor()
    .catch(async () =>
      assert.fail(`${locator} has no focus in:\n${await locator.page().locator('body').ariaSnapshot()}`),
    );
const shows = (page, pattern) => eventually(async () => assert.match(await result(page).innerText(), pattern));

async function openOn(t, ...command) {
  const { url } = await startOpen(t, tempFolder(), ['--name', 's', '--', process.execPath, ...command]);
  return visit(await newProfile(t), url);
}

async function run(page, input) {
  await typeArguments(page, JSON.stringify(input));
  await editor(page).press('Control+Enter');
}

for (const [era, kind] of [
  ['2025-11-25', 'sdk1'],
  ['2026-07-28', 'modern-only'],
]) {
  test(`a server's questions are answered on ${era}`, async (t) => {
    const page = await openOn(t, inRepo('test/support/servers/stdio.mjs'), kind);
    const dialog = page.getByRole('dialog');
    await pickTool(page, 'ask');

    await run(page, { kind: 'form' });
    await hasFocus(dialog);
    await dialog.getByRole('textbox', { name: 'name' }).fill('Ada');
    await button(dialog, 'Accept').click();
    await shows(page, /"accept"[^]*"name": "Ada"/);
    await hasFocus(editor(page));

    // The second waits behind the first, and the focus comes back after both.
    await run(page, { kind: 'form' });
    await hasFocus(dialog);
    await editor(page).press('Control+Enter');
    await dialog.getByText('1 more waiting').waitFor();
    await button(dialog, 'Decline').click();
    // The Result pane follows the newer call, which still waits.
    await rows(page)
      .getByText(/"decline"/)
      .waitFor();
    await hasFocus(dialog);
    await page.keyboard.press('Escape');
    await shows(page, /"cancel"/);
    await hasFocus(editor(page));

    await run(page, { kind: 'sampling' });
    await dialog.getByText('user: Hello?').waitFor();
    await dialog.getByRole('textbox', { name: 'Reply' }).fill('Hi there');
    await button(dialog, 'Send').click();
    await shows(page, /Hi there/);
    await run(page, { kind: 'sampling' });
    await button(dialog, 'Decline').click();
    await shows(page, /declined the sampling request/);

    await run(page, { kind: 'url' });
    await dialog.getByText('http://127.0.0.1/pay').waitFor();
    await button(page.getByRole('list', { name: 'Calls in flight' }), 'Cancel').click();
    await dialog.waitFor({ state: 'detached' });

    await run(page, { kind: 'roots' });
    await page.getByText('s asks for roots').waitFor();
    await hasFocus(editor(page));
    await button(page, 'Set roots').click();
    await page.getByRole('textbox', { name: 'Roots' }).fill('/my project');
    await button(page, 'Share').click();
    await shows(page, /file:\/\/\/my%20project/);
    await page.reload();
    await button(page, 'Execute').click();
    await shows(page, /file:\/\/\/my%20project/);
  });
}

test('a page opens only on a click, and only over http(s)', async (t) => {
  const site = await serveHttp(t, (_request, response) => response.end('Paid'));
  const page = await openOn(t, inRepo('test/support/asking-server.mjs'));
  const dialog = page.getByRole('dialog');
  await pickTool(page, 'visit');

  await run(page, { url: 'javascript:alert(1)' });
  await dialog.getByText('cannot be opened').waitFor();
  assert.equal(await dialog.getByRole('link').count(), 0);
  await button(dialog, 'Decline').click();
  await shows(page, /"decline"/);

  await run(page, { url: `${site.origin}/pay?order=1` });
  await dialog.getByText(`${site.origin}/pay?order=1`).waitFor();
  assert.deepEqual(site.requests, []);
  await dialog.getByRole('link').click();
  await shows(page, /"accept"/);
  await eventually(() => assert.equal(site.requests[0].url, '/pay?order=1'));
  assert.equal(site.requests[0].headers.referer, undefined);
});

test('a roots request that is ignored does not stop timeouts', async (t) => {
  const page = await openOn(t, inRepo('test/support/asking-server.mjs'), '--roots');
  await page.getByText('s asks for roots').waitFor();
  await pickTool(page, 'hang');
  await page.getByRole('spinbutton', { name: 'Timeout' }).fill('0.2');
  await button(page, 'Execute').click();
  await shows(page, /did not answer within 0.2 s/);
  await page.getByText('s asked for roots and got none').waitFor();
});

test('server-filesystem keeps its folder until roots are shared, and drafts outlive a reload', async (t) => {
  const folder = tempFolder({ 'started/a.txt': '', 'shared/b.txt': '' });
  const page = await openOn(t, FILESYSTEM, join(folder, 'started'));
  const allows = (pattern) =>
    eventually(async () => {
      await button(page, 'Execute').click();
      assert.match(await result(page).innerText(), pattern);
    });
  await button(page, 'Decline').click();
  await pickTool(page, 'get_file_info');
  await typeArguments(page, '{"path":"draft"}');
  await pickTool(page, 'list_allowed_directories');
  await page.reload();

  assert.equal(await editor(page).innerText(), '{}');
  await allows(/started/);

  assert.equal(await button(page, 'Set roots').count(), 0, 'An answered question is no notice');
  await showView(page, 'Servers');
  await page.getByText('s gets no roots, as you chose').waitFor();
  await button(page, 'Set roots').click();
  await page.getByRole('textbox', { name: 'Roots' }).fill(join(folder, 'shared'));
  await button(page, 'Share').click();
  await showView(page, 'Tools');
  await allows(/shared/);
  await pickTool(page, 'get_file_info');
  assert.equal(await editor(page).innerText(), '{"path":"draft"}');
});
