import { existsSync, rmSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

/** Long enough for a browser's cold start. */
const LIFETIME_MS = 60_000;

/**
 * A page that leads to `url`, and that only this user can read. Other users can see a browser's command line, so it gets
 * this file in place of a link that holds the token.
 */
export async function redirectFile(url: string): Promise<string> {
  // A browser that is a snap, as Ubuntu's is, has a temporary folder of its own.
  const parent = process.platform === 'linux' && existsSync(join(homedir(), 'snap')) ? homedir() : tmpdir();
  const folder = await mkdtemp(join(parent, 'mcp-inspector-open-'));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  setTimeout(remove, LIFETIME_MS).unref();
  process.once('exit', remove);
  const file = join(folder, 'open.html');
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url=${url}">
<title>MCP inspector</title>
<a href="${url}">Open the inspector</a>
</html>`;
  await writeFile(file, page, { mode: 0o600 });
  return file;
}
