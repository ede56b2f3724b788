import { eventually } from '../../test/support/cli.mjs';
import { startInspectors } from '../drivers/inspectors.mjs';
import { againstPeers, NOISY, repeat } from '../support/figures.mjs';

const EARLIER_CALLS = 100;

async function cpuPerCall({ page, driver, meter, nextCall }, runs) {
  await driver.pick(page, 'echo');
  // With its log open, one peer takes minutes to get this far.
  await driver.hideHistory?.(page);
  await repeat(EARLIER_CALLS, async () => {
    const { click, isShown } = await nextCall();
    await click();
    await eventually(async () => {
      if (!(await isShown())) throw new Error('A reply was not shown.');
    }, 60_000);
  });
  await driver.showHistory(page);
  return repeat(runs * NOISY, async () => {
    const { click, isShown } = await nextCall();
    return meter.cpuOf(click, isShown);
  });
}

export async function measure({ scope, browser, runs }) {
  const samples = [];
  for (const { visit } of await startInspectors(scope, browser, 20)) {
    samples.push(await visit((tab) => cpuPerCall(tab, runs)));
  }
  return [againstPeers('CPU per call, with history visible at 100 calls', samples, 10)];
}
