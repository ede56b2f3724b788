import { aimAt, diskPage, freshPage } from '../support/browser.mjs';
import { assertCached } from '../support/cached-files.mjs';
import { meterOf } from '../support/meter.mjs';
import { replyMark, serveTools } from '../support/server.mjs';
import { mcpUse } from './mcp-use.mjs';
import { official } from './official.mjs';
import { ours } from './ours.mjs';

/** A visit, up to the tool list. `listedAt` is how long that took. */
async function visit(page, server, driver, url) {
  // A new window keeps both cores busy for a while, whatever it is about to show.
  await page.waitForTimeout(1500);
  await page.goto(url, { waitUntil: 'commit' });
  const listedAt = await driver.toolListAt(page);
  const meter = await meterOf(page);
  const showsReply = (n) => async () => {
    const holds = (results, mark) => results.some((result) => result.textContent.includes(mark));
    return driver.result(page).evaluateAll(holds, replyMark(n));
  };

  /** Readies one call of the picked tool: `click` sends it, and `isShown` looks for its reply. */
  async function nextCall() {
    return { click: await aimAt(await driver.executeButton(page)), isShown: showsReply(server.calls() + 1) };
  }
  return { page, driver, meter, listedAt, nextCall };
}

/**
 * A second visit, in a new tab of a profile on disk. The first visit went on until its page was quiet, and then its
 * tab was closed. It picked no tool.
 */
async function revisit(scope, server, driver, url) {
  const profile = (await diskPage(scope)).context();
  const first = await visit(await profile.newPage(), server, driver, url);
  await first.meter.settle();
  await first.page.close();
  const second = await visit(await profile.newPage(), server, driver, url);
  await assertCached(second.page);
  return second;
}

/**
 * Starts this package and then the peers, in the order of the table's columns, against one server. With `isCached`,
 * each lets the browser keep its scripts and styles, which `revisit` needs.
 */
export async function startInspectors(scope, browser, toolCount, { isCached = false } = {}) {
  const server = await serveTools(scope, toolCount);
  const inspectors = [];
  for (const driver of [ours, official, mcpUse]) {
    const url = await driver.start(scope, server, isCached);
    inspectors.push({
      visit: (job) =>
        scope.within(async (inner) => job(await visit(await freshPage(inner, browser), server, driver, url))),
      revisit: (job) => scope.within(async (inner) => job(await revisit(inner, server, driver, url))),
    });
  }
  return inspectors;
}
