import { setTimeout as sleep } from 'node:timers/promises';
import { runCli, startOpen } from '../../test/support/cli.mjs';
import { againstBase, atMost, inTurns, median, ms, repeat } from '../support/figures.mjs';
import { lookupProject, plainTime } from '../support/lookup-project.mjs';

const [FLAGS, GOOD, TESTS] = [50, 200, 1000];
const SETTLE_MS = 3000;

/** Runs in the page. Resolves with when the first row showed this verdict, and when the report summed up. */
async function follow(view, [notices, verdict]) {
  const root = view.shadowRoot;
  const until = async (isSo) => {
    while (!isSo()) await new Promise((resolve) => setTimeout(resolve, 10));
    return Date.now();
  };
  const status = () => notices.shadowRoot.querySelector('mcpi-job-report')?.job.status;
  const first = await until(() => root.querySelector('[part=row]').querySelector(`.verdict.${verdict}`));
  return { first, last: await until(() => /saved\..* hold/.test(status())), report: status() };
}

async function saves({ scope, browser, runs }) {
  const project = lookupProject({ flags: FLAGS, good: GOOD, tests: TESTS });
  const { url } = await startOpen(scope, project.root, ['--watch']);
  const page = await browser.newPage();
  scope.after(() => page.close());
  await page.goto(url);
  await page.getByRole('tab', { name: 'Flagged' }).click();
  await page.getByText(`${FLAGS} flagged`).waitFor();
  const view = await page.locator('mcpi-flagged-view').elementHandle();
  const notices = await page.locator('mcpi-notices').elementHandle();

  // Every other save changes the first flag, and two more starts confirm that.
  const samples = await repeat(2 * runs + 1, async (run) => {
    const isChange = run % 2 === 1;
    await sleep(SETTLE_MS);
    const confirming = isChange ? [1, 1] : [];
    const plainFirst = await plainTime(project, [1, ...confirming]);
    const plainAll = await plainTime(project, [FLAGS + GOOD, ...confirming, TESTS]);
    const shown = view.evaluate(follow, [notices, isChange ? 'changed' : 'same']);
    const savedAt = Date.now();
    project.save(Number(isChange));
    const { first, last, report } = await shown;
    if (!report.endsWith(`${isChange ? FLAGS - 1 : FLAGS} unchanged, 1,200 hold.`)) throw new Error(report);
    // The first save also loads code, and then stores a first run of every test.
    if (!run) await page.waitForTimeout(10 * SETTLE_MS);
    return {
      first: first - savedAt - plainFirst,
      each: (last - savedAt - plainAll) / (FLAGS + GOOD + TESTS),
      isChange,
    };
  });
  const later = samples.slice(1);
  const firstOf = (isChange) => median(later.filter((it) => it.isChange === isChange).map(({ first }) => first));
  return [
    atMost("From a save to the first flag's verdict, beyond a plain client, if unchanged", firstOf(false), 300, ms),
    atMost('The same, if changed', firstOf(true), 300, ms),
    atMost(
      'From a save to the last of 1,250 verdicts, beyond a plain client, per call',
      median(later.map(({ each }) => each)),
      10,
      ms,
    ),
  ];
}

async function suite({ runs }) {
  const project = lookupProject({ tests: 100, startMs: 1000 });
  const timeOfTest = async () => {
    const start = performance.now();
    const { code, stdout } = await runCli(['test'], { cwd: project.root });
    if (code) throw new Error(stdout);
    return performance.now() - start;
  };
  const [ours, plain] = await inTurns(runs, [timeOfTest, () => plainTime(project, [100])], (time) => time());
  return againstBase('`test` of 100 read-only tests and a slow start, against one start and 100 calls', ours, plain, 3);
}

export const measure = async (context) => [await suite(context), ...(await saves(context))];
