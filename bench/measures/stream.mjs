import { diskPage } from '../support/browser.mjs';
import { atMost, count, megabytes } from '../support/figures.mjs';
import { serveHost } from '../support/host-site.mjs';
import { meterOf } from '../support/meter.mjs';
import { serveTools } from '../support/server.mjs';

const CALLS = 10_000;
/** By then the code is compiled and the caches are full. */
const EARLY = 2000;
const AT_ONCE = 4;

async function listedCalls(page) {
  return Number((await page.getByText(/^[\d,]+ calls$/).innerText()).replace(/\D/g, ''));
}

export async function measure({ scope }) {
  const { url } = await serveTools(scope, 20);
  const page = await diskPage(scope);
  await page.goto(await serveHost(scope, '<mcp-history style="height:800px"></mcp-history>'));
  const meter = await meterOf(page);
  const client = await page.evaluateHandle(async (server) => {
    const { getInspector } = await import('/mcp-inspector-elements.js');
    return (await import('/host-client.js')).connect(server, getInspector());
  }, url);

  async function heapAfter(calls) {
    const share = () => client.evaluate((own, n) => own.call(n), calls / AT_ONCE);
    await Promise.all(Array.from({ length: AT_ONCE }, share));
    await page.waitForTimeout(1000);
    await meter.settle();
    return meter.heap();
  }
  const early = await heapAfter(EARLY);
  const late = await heapAfter(CALLS - EARLY);
  const shown = await listedCalls(page);
  await page.reload();
  await page.locator('[part=row]').first().waitFor();
  const stored = await listedCalls(page);

  return [
    {
      measure: '10,000 calls streamed into an open history',
      figure: `${count(shown)} listed, ${count(stored)} after a reload`,
      target: 'none lost',
      isMet: shown === CALLS && stored === CALLS,
    },
    {
      ...atMost('Heap growth from call 2,000 to call 10,000 of those', late - early, 2, megabytes),
      figure: `${megabytes(late - early)}, to ${megabytes(late)}`,
    },
  ];
}
