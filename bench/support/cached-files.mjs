// For a second visit. Left alone, one peer forbids the reuse of its scripts, and the other leaves it to the browser.
export const isFile = (url) => /\.(m?js|css|woff2?|svg|png)(\?|$)/.test(url);
export const KEPT = 'max-age=3600';

/** The environment in which a peer's server lets the browser keep its files. */
export const KEEPING_ENV = { NODE_OPTIONS: `--import=${import.meta.resolve('./keep-peer-files.mjs')}` };

/** Throws if the page has fetched any of its own scripts from the network. */
export async function assertCached(page) {
  const fetched = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .filter(({ name, transferSize }) => transferSize && new URL(name).pathname.endsWith('.js'))
      .map(({ name }) => name),
  );
  if (fetched.length) throw new Error(`A second visit did not find these in the cache: ${fetched.join(', ')}`);
}
