import { gzipSync } from 'node:zlib';
import { startInspectors } from '../drivers/inspectors.mjs';
import { atMost, kilobytes } from '../support/figures.mjs';

/** Compressed here, one file at a time, since the servers differ in what they compress. */
async function scriptKilobytes({ page, listedAt }) {
  const entries = await page.evaluate(() => performance.getEntriesByType('resource').map((entry) => entry.toJSON()));
  const scripts = entries.filter(({ name, responseEnd }) => /\.m?js(\?|$)/.test(name) && responseEnd <= listedAt);
  let bytes = 0;
  for (const url of new Set(scripts.map(({ name }) => name))) {
    // Through the page, which can reach loopback only.
    const text = await page.evaluate(async (script) => (await fetch(script)).text(), url);
    bytes += gzipSync(text, { level: 9 }).length;
  }
  return bytes / 1000;
}

export async function measure({ scope, browser }) {
  const sizes = [];
  for (const { visit } of await startInspectors(scope, browser, 20)) sizes.push(await visit(scriptKilobytes));
  const [ours, ...peers] = sizes;
  return [{ ...atMost('Gzipped JS up to the tool list', ours, 150, kilobytes), peers: peers.map(kilobytes) }];
}
