import { messageOf } from '../../util/errors.js';

/** Opens a URL, or a file that redirects to it, in the user's browser. The caller has just printed the URL. */
export async function showPage(page: string | (() => Promise<string>)): Promise<void> {
  const explain = (error: unknown): void =>
    console.error(`Cannot open a browser (${messageOf(error)}). Open the URL above yourself.`);
  // eslint-disable-next-line no-restricted-syntax -- It would slow every start of `tap`, which seldom opens a page.
  const { default: open } = await import('open');
  await Promise.resolve(typeof page === 'string' ? page : page())
    .then((target) => open(target))
    .then((opener) => opener.on('error', explain), explain);
}
