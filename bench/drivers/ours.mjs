import { pageWith, serveSite } from '../../test/support/site.mjs';
import { shownAt } from '../support/browser.mjs';
import { isFile, KEPT } from '../support/cached-files.mjs';

const editor = (page) => page.getByRole('textbox', { name: 'Arguments' });

export const ours = {
  async start(scope, server, isCached) {
    const panel = `<body style="margin:0"><mcp-inspector server="${server.url}" style="height:100vh"></mcp-inspector>`;
    const guard = ({ url }, response) => void (isCached && isFile(url) && response.setHeader('cache-control', KEPT));
    return (await serveSite(scope, { '/index.html': pageWith(panel) }, { guard })).origin;
  },
  toolListAt: (page) => shownAt(page, '[role=option]', 'echo'),
  async pick(page, tool) {
    await page.getByRole('option').filter({ hasText: tool }).first().click();
    await editor(page).fill('{"message":"hello"}');
  },
  async focusArgument(page) {
    await editor(page).press('End');
    await editor(page).press('ArrowLeft');
    await editor(page).press('ArrowLeft');
  },
  argumentText: (page) => editor(page).innerText(),
  executeButton: async (page) => page.getByRole('button', { name: 'Execute', exact: true }),
  result: (page) => page.getByRole('group', { name: 'Result' }),
  showHistory: (page) => page.locator('[part=row]').first().waitFor(),
};
