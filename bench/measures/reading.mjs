import { ours } from '../drivers/ours.mjs';
import { freshPage, watchTasks } from '../support/browser.mjs';
import { atMost, count, longestTask, repeat } from '../support/figures.mjs';
import { LAST_WORD, serveTools } from '../support/server.mjs';

/** Each kind of 5 MB result, and the buttons that show it in another way. */
const KINDS = { text: ['Raw'], json: ['Table', 'Raw'], markdown: ['Markdown'] };

/** Shows a result in each way, and searches each for a letter and then for its last word. */
async function read(page, kind) {
  const pane = page.getByRole('group', { name: 'Outcome' });
  const search = pane.getByRole('searchbox', { name: 'Search the result' });
  await ours.pick(page, 'large');
  await page.getByRole('textbox', { name: 'Arguments' }).fill(JSON.stringify({ message: kind }));
  const longest = await watchTasks(page);
  await (await ours.executeButton(page)).click();
  const elements = [];
  for (const way of [undefined, ...KINDS[kind]]) {
    if (way) await pane.getByRole('button', { name: way, exact: true }).click();
    for (const [query, status] of [
      ['o', /^1 of \d+,/],
      [LAST_WORD, /^1 of 1$/],
    ]) {
      await search.fill(query);
      await pane.getByRole('status').filter({ hasText: status }).waitFor();
      await pane.locator('mark.current').first().waitFor();
      await page.waitForTimeout(300);
      elements.push(await page.evaluate(() => window.bench.elements().length));
    }
  }
  return { task: await longest(), elements: Math.max(...elements) };
}

export async function measure({ scope, browser, runs }) {
  const url = await ours.start(scope, await serveTools(scope, 20));
  const rows = [];
  const elements = [];
  for (const [kind, name] of Object.entries({ text: 'text', json: 'JSON', markdown: 'Markdown' })) {
    const samples = await repeat(runs, () =>
      scope.within(async (inner) => {
        const page = await freshPage(inner, browser);
        await page.goto(url);
        return read(page, kind);
      }),
    );
    const tasks = samples.map(({ task }) => task);
    rows.push(longestTask(`Longest task to show 5 MB of ${name} in every way, and search it`, tasks));
    elements.push(...samples.map((sample) => sample.elements));
  }
  return [...rows, atMost('Most elements on the page meanwhile', Math.max(...elements), 2500, count)];
}
