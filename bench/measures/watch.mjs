import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { setTimeout as sleep } from 'node:timers/promises';
import { flagPagination } from '../../test/support/agent-fix.mjs';
import { startOpen } from '../../test/support/cli.mjs';
import { trackerProject } from '../../test/support/tracker-project.mjs';
import { atMost, median, ms, NOISY, repeat } from '../support/figures.mjs';

/** What the server itself needs to start and answer, by the SDK's own client. */
async function ownTime({ server }) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  const start = performance.now();
  // `open` passes its whole environment on, and a variable such as NODE_EXTRA_CA_CERTS slows Node's start.
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [server], env: process.env }));
  await client.listTools();
  await client.callTool({ name: 'list_issues', arguments: {} });
  const time = performance.now() - start;
  await client.close();
  return time;
}

export async function measure({ scope, browser, runs }) {
  const project = trackerProject();
  await flagPagination(project);
  const { url } = await startOpen(scope, project.root, ['--watch']);
  const page = await browser.newPage();
  scope.after(() => page.close());
  await page.goto(url);
  await page.getByRole('tab', { name: 'Flagged' }).click();
  await page.locator('mcp-flagged [part=row]').waitFor();
  const report = await page.locator('mcpi-flagged-view').elementHandle();
  const samples = await repeat(runs * NOISY + 1, async (run) => {
    const own = await ownTime(project);
    const verdict = run % 2 ? '0 outputs changed' : '1 output changed';
    const shown = report.evaluate(async ({ shadowRoot }, text) => {
      while (!shadowRoot.querySelector('mcpi-job-report')?.shadowRoot.textContent.includes(text))
        await new Promise(requestAnimationFrame);
      return Date.now();
    }, verdict);
    const savedAt = Date.now();
    project[run % 2 ? 'replant' : 'fix']('pagination');
    const extra = (await shown) - savedAt - own;
    // The records file is written meanwhile.
    await sleep(1000);
    return extra;
  });
  // The first save also loads the code that connects and compares.
  return [
    atMost("From a save to the verdict, beyond the server's own start and call", median(samples.slice(1)), 300, ms),
  ];
}
