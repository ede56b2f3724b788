import { messageOf } from '../../util/errors.js';

/** Opens an address that was just printed in the user's browser. */
export async function showPage(url: string): Promise<void> {
  const explain = (error: unknown): void =>
    console.error(`Cannot open a browser (${messageOf(error)}). Open the URL above yourself.`);
  const { default: open } = await import('open');
  await open(url).then((opener) => opener.on('error', explain), explain);
}
