// @mcp-use/inspector
import { join } from 'node:path';
import { shownAt } from '../support/browser.mjs';
import { KEEPING_ENV } from '../support/cached-files.mjs';
import { inPeer, startPeer } from '../support/peers.mjs';

const field = (page) => page.getByTestId('tool-param-message');

export const mcpUse = {
  async start(scope, server, isCached) {
    const args = [join(import.meta.dirname, 'mcp-use-host.mjs'), inPeer('@mcp-use/inspector', 'dist/server/index.js')];
    const origin = await startPeer(scope, args, {
      MCP_USE_ANONYMIZED_TELEMETRY: 'false',
      ...(isCached && KEEPING_ENV),
    });
    return `${origin}/inspector?${new URLSearchParams({ autoConnect: server.url, tab: 'tools' })}`;
  },
  toolListAt: (page) => shownAt(page, '[data-testid=tool-item-echo]', 'echo'),
  async pick(page, tool) {
    await page.getByTestId(`tool-item-${tool}`).click();
    await field(page).fill('hello');
  },
  focusArgument: (page) => field(page).press('End'),
  argumentText: (page) => field(page).inputValue(),
  executeButton: async (page) => page.getByTestId('tool-execution-execute-button'),
  result: (page) => page.getByTestId('tool-execution-results-content'),
  async showHistory(page) {
    await page.getByRole('switch', { name: 'RPC Panel' }).click();
    await page.getByTestId('rpc-message-tools-call').first().waitFor();
  },
};
