import { startInspectors } from '../drivers/inspectors.mjs';
import { againstPeers, repeat } from '../support/figures.mjs';

const WORD = 'benchmarks';
/** A brisk typist. Keys with no gap between them would share frames, and look cheaper. */
const KEY_GAP_MS = 100;

async function cpuPerKey({ page, driver, meter }, runs) {
  await driver.pick(page, 'echo');
  await driver.focusArgument(page);
  return repeat(runs, async (run) => {
    const type = () => page.keyboard.type(WORD, { delay: KEY_GAP_MS });
    const isTyped = async () => (await driver.argumentText(page)).includes(`hello${WORD.repeat(run + 1)}`);
    return (await meter.cpuOf(type, isTyped)) / WORD.length;
  });
}

export async function measure({ scope, browser, runs }) {
  const samples = [];
  for (const { visit } of await startInspectors(scope, browser, 1000)) {
    samples.push(await visit((tab) => cpuPerKey(tab, runs)));
  }
  return [againstPeers('CPU per keystroke in an argument, with 1,000 tools', samples, 20)];
}
