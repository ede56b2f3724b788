import { startInspectors } from '../drivers/inspectors.mjs';
import { watchTasks } from '../support/browser.mjs';
import { againstPeers, inTurns, longestTask } from '../support/figures.mjs';

async function showLargeResult({ page, driver, meter, nextCall }) {
  await driver.pick(page, 'large');
  const { click, isShown } = await nextCall();
  await meter.settle();
  const longest = await watchTasks(page);
  return { cpu: await meter.cpuOf(click, isShown), task: await longest() };
}

export async function measure({ scope, browser, runs }) {
  const inspectors = await startInspectors(scope, browser, 20);
  const samples = await inTurns(runs, inspectors, ({ visit }) => visit(showLargeResult));
  const cpu = samples.map((ofOne) => ofOne.map((sample) => sample.cpu));
  const tasks = samples[0].map(({ task }) => task);
  return [againstPeers('CPU to show a 5 MB result', cpu, 10), longestTask('Longest task for a 5 MB result', tasks)];
}
