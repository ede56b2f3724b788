// Helpers for the tests that drive the built package through Playwright.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, chromePath, lightChromePath } from '../../scripts/browser.mjs';
import { eventually, inRepo, tempFolder } from './cli.mjs';

const launchOptions = (executablePath) => ({ executablePath, args: CHROME_ARGS });
const VIEWPORT = { width: 1440, height: 900 };

let shared;
after(async () => (await shared)?.close());

/** Fails the test if any page of the context throws. */
function watch(t, context) {
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error().stack));
  context.setDefaultTimeout(30_000);
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context;
}

/** A browser profile with nothing in it. */
export async function newProfile(t, options = {}) {
  const browser = await (shared ??= chromium.launch(launchOptions(lightChromePath())));
  return watch(t, await browser.newContext({ viewport: VIEWPORT, ...options }));
}

/** A profile on disk, which outlives its browser. `settings` are Chromium's default content settings. */
export async function diskProfile(t, folder = undefined, settings = {}) {
  const preferences = JSON.stringify({ profile: { default_content_setting_values: settings } });
  const path = folder ?? tempFolder({ 'Default/Preferences': preferences });
  const context = await chromium.launchPersistentContext(path, { ...launchOptions(chromePath()), viewport: VIEWPORT });
  return Object.assign(watch(t, context), { folder: path });
}

/** A growing list of the requests that a profile's later pages send their host, each with its and its reply's length. */
export function hostRequests(profile) {
  const requests = [];
  const follow = (socket) => {
    const byId = new Map();
    socket.on('framesent', ({ payload }) => {
      const message = JSON.parse(payload);
      if (message.type !== 'request') return;
      byId.set(message.id, Object.assign(message, { length: payload.length }));
      requests.push(message);
    });
    socket.on('framereceived', ({ payload }) => {
      const { type, id } = JSON.parse(payload);
      if (type === 'reply') byId.get(id).length += payload.length;
    });
  };
  profile.on('page', (page) => page.on('websocket', follow));
  return requests;
}

export async function visit(profile, url) {
  const page = await profile.newPage();
  await page.goto(url);
  return page;
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const section = (page, name) => page.getByRole('region', { name, exact: true });
export const rows = (scope) => scope.locator('[part=row]:visible');
export const showView = (page, name) => page.getByRole('tab', { name, exact: true }).click();

/** A text among the panel's notices, or in the line that sums them up. */
export const notice = (page, text) =>
  page
    .locator('mcpi-notices')
    .getByText(typeof text === 'string' ? text.replace(/\.$/, '') : text)
    .filter({ visible: true })
    .first();

export async function pickTool(page, name) {
  await page.getByRole('searchbox', { name: 'Search tools' }).fill(name);
  await page.getByRole('searchbox', { name: 'Search tools' }).press('ArrowDown');
  await page.getByRole('option').first().waitFor();
  await page.getByRole('searchbox', { name: 'Search tools' }).press('Enter');
  await page.locator('mcp-tool-card header code').getByText(name, { exact: true }).first().waitFor();
}

/** On a busy machine CodeMirror restores its caret between the two steps of `fill`, which then adds to the old text. */
export async function typeJson(scope, label, text) {
  const editor = scope.getByRole('textbox', { name: label });
  await eventually(async () => {
    await editor.fill(text);
    assert.equal(await editor.evaluate((box) => box.getRootNode().host.value), text);
  });
}

export const typeArguments = (page, text) => typeJson(page, 'Arguments', text);

/** Runs the selected tool from the editor, and returns its row once it has ended. */
export async function execute(page, input) {
  const unrated = section(page, 'Unrated');
  await unrated.waitFor();
  const before = await rows(unrated).count();
  await typeArguments(page, typeof input === 'string' ? input : JSON.stringify(input));
  await button(page, 'Execute').click();
  await eventually(async () => assert.equal(await rows(unrated).count(), before + 1));
  await rows(unrated).first().locator('.toggle .dot:not(.busy)').waitFor();
  return rows(unrated).first();
}

/** Opens a row, marks it Bad and types a comment. */
export async function flag(page, row, comment) {
  await row.locator('.toggle').click();
  await row.getByRole('textbox', { name: 'Comment' }).pressSequentially(comment);
  await button(row, 'Bad').click();
}

/** Flagged first, by priority. */
export const recordsIn = (root) =>
  Object.values(JSON.parse(readFileSync(join(root, '.vscode/inspector-records.json'), 'utf8')).records)
    .flat()
    .sort((a, b) => (a.priority || 1e9) - (b.priority || 1e9) || a.createdAt.localeCompare(b.createdAt));

/** What axe-core finds on the page, as readable lines. */
export async function violations(page) {
  await page.evaluate(readFileSync(inRepo('node_modules/axe-core/axe.min.js'), 'utf8'));
  const results = await page.evaluate(() => window.axe.run());
  return results.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
  );
}
