import { inspectorOf } from '../../test/support/site.mjs';
import { ours } from '../drivers/ours.mjs';
import { diskPage } from '../support/browser.mjs';
import { againstBase, NOISY, repeat } from '../support/figures.mjs';
import { meterOf } from '../support/meter.mjs';
import { serveTools } from '../support/server.mjs';

const RERUNS = 1000;

export async function measure({ scope, runs }) {
  const server = await serveTools(scope, 20);
  const page = await diskPage(scope);
  await page.goto(await ours.start(scope, server));
  await ours.pick(page, 'echo');
  const [inspector, meter] = [await inspectorOf(page), await meterOf(page)];
  const ids = await repeat(runs * NOISY + 1, () =>
    inspector.evaluate(async (own) => {
      const { id } = await own.callTool({ tool: 'echo', input: { message: 'hello' } });
      await own.rate(id, 'bad');
      return id;
    }),
  );
  await ours.showHistory(page);

  const rerun = (id) => inspector.evaluate(async (own, one) => void (await own.rerun(one)), id);
  function cpuOfRerun(id) {
    const before = server.calls();
    return meter.cpuOf(
      () => rerun(id),
      () => server.calls() > before,
    );
  }
  // The first of them also loads the code that compares.
  const [, ...first] = await repeat(ids.length, (run) => cpuOfRerun(ids[run]));
  await repeat(RERUNS - 2, () => rerun(ids[0]));
  const late = await repeat(runs * NOISY, () => cpuOfRerun(ids[0]));
  return [againstBase("CPU for a record's 1,000th rerun, against its first", late, first, 1.2)];
}
