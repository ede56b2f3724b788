// @modelcontextprotocol/inspector
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveHttp } from '../../test/support/servers/http.mjs';
import { shownAt } from '../support/browser.mjs';
import { KEEPING_ENV } from '../support/cached-files.mjs';
import { inPeer, startPeer } from '../support/peers.mjs';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const field = (page) => page.getByRole('textbox', { name: 'message', exact: true });

/** It refuses port 0. */
async function freePort(scope) {
  const { origin, close } = await serveHttp(scope, () => {});
  close();
  return new URL(origin).port;
}

export const official = {
  async start(scope, server, isCached) {
    // Its default catalogue lists servers that are not ours.
    const catalogue = join(scope.folder(), 'mcp.json');
    writeFileSync(catalogue, JSON.stringify({ mcpServers: {} }));
    const token = randomUUID();
    const program = inPeer('@modelcontextprotocol/inspector', 'clients/launcher/build/index.js');
    const origin = await startPeer(scope, [program, '--web'], {
      HOST: '127.0.0.1',
      CLIENT_PORT: await freePort(scope),
      MCP_SANDBOX_PORT: '0',
      MCP_APP_ORIGIN_PORT: '0',
      MCP_AUTO_OPEN_ENABLED: 'false',
      MCP_CATALOG_PATH: catalogue,
      MCP_INSPECTOR_API_TOKEN: token,
      ...(isCached && KEEPING_ENV),
    });
    return `${origin}/?${new URLSearchParams({ serverUrl: server.url, autoConnect: token })}`;
  },
  async toolListAt(page) {
    await page.evaluate(async () => (await window.bench.find('label', 'Tools')).click());
    return shownAt(page, 'button', 'echo');
  },
  async pick(page, tool) {
    await page.getByText(tool, { exact: true }).first().click();
    await field(page).fill('hello');
  },
  focusArgument: (page) => field(page).press('End'),
  argumentText: (page) => field(page).inputValue(),
  async executeButton(page) {
    // A result takes the place of the form.
    const close = page.locator('button[aria-label="Close results"]');
    if (await close.isVisible()) await close.click();
    return page.locator('button:has-text("Execute Tool")');
  },
  result: (page) => page.locator('main'),
  hideHistory: (page) => button(page, 'Close monitoring sidebar').click(),
  showHistory: (page) => button(page, 'Open monitoring sidebar').click(),
};
