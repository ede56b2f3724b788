import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, chromePath } from '../../scripts/browser.mjs';

const VIEWPORT = { width: 1440, height: 900 };
const TIMEOUT_MS = 90_000;

// The peers ask for web fonts. No name resolves, so nothing leaves the machine.
const ARGS = [...CHROME_ARGS, '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const launchOptions = () => ({ executablePath: chromePath(), args: ARGS, handleSIGINT: false });

export async function launch(scope) {
  const browser = await chromium.launch(launchOptions());
  scope.after(() => browser.close());
  return browser;
}

async function pageIn(scope, context) {
  scope.after(() => context.close());
  context.setDefaultTimeout(TIMEOUT_MS);
  await context.addInitScript({ path: join(import.meta.dirname, 'in-page.js') });
  return context.pages()[0] ?? context.newPage();
}

/** A page in a profile with nothing cached or stored. */
export const freshPage = async (scope, browser) => pageIn(scope, await browser.newContext({ viewport: VIEWPORT }));

/** A page in a new profile on disk. IndexedDB in a `freshPage` lives in memory, which would flatter the store. */
export async function diskPage(scope) {
  const options = { ...launchOptions(), viewport: VIEWPORT };
  return pageIn(scope, await chromium.launchPersistentContext(scope.folder(), options));
}

/** Opens a URL with no debugger attached, since one makes every request slower. The page must report by itself. */
export function openUnattached(scope, url) {
  const args = [...ARGS, '--headless', '--password-store=basic', `--user-data-dir=${scope.folder()}`, url];
  const hasGroups = process.platform !== 'win32';
  const child = spawn(chromePath(), args, { stdio: 'ignore', detached: hasGroups });
  const exited = once(child, 'exit');
  scope.after(() => {
    // Its helpers would outlive it, and write to the profile while that is being removed.
    process.kill(hasGroups ? -child.pid : child.pid, 'SIGKILL');
    return exited;
  });
}

export const shownAt = (page, selector, text) =>
  page.evaluate((args) => window.bench.shownAt(...args), [selector, text]);

/** Returns a function that gives the page's longest task from now on. */
export async function watchTasks(page) {
  const longest = await page.evaluateHandle(() => window.bench.watchTasks());
  return () => longest.evaluate((read) => read());
}

/** Finds a control now and returns a bare click on it, so that the search is not charged to the page. */
export async function aimAt(locator) {
  await locator.hover();
  const { x, y, width, height } = await locator.boundingBox();
  return () => locator.page().mouse.click(x + width / 2, y + height / 2);
}
