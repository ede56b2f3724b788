// The product, through its public surface: the panel under `open`, and `agent`.
import { connectAgent, eventually, runCli, startOpen } from '../../test/support/cli.mjs';

const TIMEOUT_MS = 600_000;
const MARKS = { PASS: 'passed', FAIL: 'failed', ERROR: 'error' };

/** The panel, in a browser profile with nothing stored. */
export async function openPanel(scope, { browser, cli }, { root, server }) {
  const { url } = await startOpen(scope, root, [], cli);
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  scope.after(() => context.close());
  context.setDefaultTimeout(TIMEOUT_MS);
  const page = await context.newPage();
  await page.goto(url);
  await page.locator('mcp-inspector').waitFor();
  const api = (method, ...args) =>
    page.evaluate(([name, rest]) => document.querySelector('mcp-inspector').inspector[name](...rest), [method, args]);

  const tools = await eventually(() => api('listTools', server.name), 120_000);
  // The panel remembers the refusal, and the server keeps the folders on its command line.
  if (server.asksForRoots) await page.getByRole('button', { name: 'Decline', exact: true }).click();
  return {
    tools,
    call: ({ tool, input }) => api('callTool', { server: server.name, tool, input, timeoutMs: TIMEOUT_MS }),
    rate: (id, rating) => api('rate', id, rating),
    restart: () =>
      page
        .getByRole('button', { name: new RegExp(`^(Restart|Start) ${server.name}$`) })
        .first()
        .click(),
    async rerun(id) {
      // A new profile gets its records from the records file.
      await eventually(() => api('getRecord', id), 120_000);
      const { change, reason } = await api('rerun', id, { timeoutMs: TIMEOUT_MS });
      return { change, reason };
    },
  };
}

/** Gives a function that reruns a record. Beside the product's verdicts, `change` can be `refused` or `error`. */
export async function openAgent(scope, { cli }, root) {
  const client = await connectAgent(scope, root, [], cli);
  return async (id) => {
    const request = { name: 'rerun_record', arguments: { id } };
    const { content, isError } = await client.callTool(request, undefined, { timeout: TIMEOUT_MS });
    const [{ text }] = content;
    if (isError) return { change: text.startsWith('Refused') ? 'refused' : 'error', reason: text };
    const { change, reason, diff } = JSON.parse(text);
    return { change, reason, diff };
  };
}

/** Gives a function that has the agent make a test of a record, and resolves with the test's id. */
export async function openTestMaker(scope, { cli }, root) {
  const client = await connectAgent(scope, root, [], cli);
  return async (record) => {
    const request = { name: 'save_test', arguments: { record } };
    const { content, isError } = await client.callTool(request, undefined, { timeout: TIMEOUT_MS });
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text).id;
  };
}

/** Runs `test`, and gives a function that tells how the test with an id ended. */
export async function runTests({ cli }, root, ids = []) {
  const { stdout } = await runCli(['test', ...ids], { cwd: root }, cli);
  const ends = stdout.matchAll(/^(PASS|FAIL|ERROR) +(\S+) .*((?:\n {6}.*)*)/gm);
  const results = new Map(
    [...ends].map(([, mark, id, reason]) => [id, { change: MARKS[mark], reason: reason.trim() }]),
  );
  return (id) => results.get(id) ?? { change: 'error', reason: stdout.slice(-500) };
}
