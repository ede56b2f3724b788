import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { askAgent, connectAgent } from '../../test/support/cli.mjs';
import { pageWith, serveSite } from '../../test/support/site.mjs';
import { diskPage } from '../support/browser.mjs';
import { againstBase, inTurns } from '../support/figures.mjs';

const SIZES = [2000, 200];
const LINEAR = SIZES[0] / SIZES[1];

/** Every record is of one tool, and half are flagged, which is the most work for ranking. */
function recordsFile(size) {
  const records = Array.from({ length: size }, (_, n) => ({
    id: `r${n}`,
    toolName: 'echo',
    input: JSON.stringify({ message: `hello ${n}` }),
    output: [{ type: 'text', text: 'A line of an ordinary tool result. '.repeat(14) }],
    isError: false,
    createdAt: new Date(Date.UTC(2026, 0, 1) + n * 1000).toISOString(),
    lastRunAt: null,
    durationMs: 5,
    rating: n % 2 ? 'good' : 'bad',
    comment: `Comment ${n}`,
    priority: n % 2 ? 0 : n / 2 + 1,
  }));
  return JSON.stringify({ version: 1, records: { echo: records } });
}

/** Runs in the page: syncs the file into a new store, then that store into an empty folder. */
async function syncBothWays({ text, size }) {
  const { getInspector } = await import('/mcp-inspector-elements.js');
  const create = { create: true };
  const newFolder = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle(crypto.randomUUID(), create);
  const fileIn = async (folder) =>
    (await folder.getDirectoryHandle('.vscode', create)).getFileHandle('inspector-records.json', create);
  const [full, empty] = [await newFolder(), await newFolder()];
  await new Blob([text]).stream().pipeTo(await (await fileIn(full)).createWritable());

  const inspector = getInspector(crypto.randomUUID());
  const timeSync = async (folder) => {
    const start = performance.now();
    await inspector.syncTo(folder, { replace: true });
    return performance.now() - start;
  };
  const times = { read: await timeSync(full), write: await timeSync(empty) };
  const written = JSON.parse(await (await (await fileIn(empty)).getFile()).text()).records.echo.length;
  if (written !== size) throw new Error(`Sync wrote ${written} of ${size} records.`);
  return times;
}

async function measureSync(scope, runs) {
  const { origin } = await serveSite(scope, { '/index.html': pageWith('') });
  const page = await diskPage(scope);
  const samples = await inTurns(runs, SIZES, async (size) => {
    await page.goto(origin);
    return page.evaluate(syncBothWays, { text: recordsFile(size), size });
  });
  const row = (label, name) =>
    againstBase(
      `${label}, 2,000 records against 200`,
      ...samples.map((all) => all.map((times) => times[name])),
      LINEAR,
    );
  return [row('Sync from a file into an empty store', 'read'), row('Sync from a store into an empty folder', 'write')];
}

async function measureAgent(scope, runs) {
  const agents = [];
  for (const size of SIZES) {
    const root = scope.folder();
    mkdirSync(join(root, '.vscode'));
    writeFileSync(join(root, '.vscode/inspector-records.json'), recordsFile(size));
    agents.push({ size, client: await connectAgent(scope, root) });
  }
  const samples = await inTurns(runs, agents, async ({ size, client }) => {
    const start = performance.now();
    const { totalRecords } = await askAgent(client, 'inspector_records', { rating: 'all' });
    if (totalRecords !== size) throw new Error(`inspector_records counted ${totalRecords} of ${size} records.`);
    return performance.now() - start;
  });
  return againstBase('`inspector_records`, 2,000 records against 200', ...samples, LINEAR);
}

export async function measure({ scope, runs }) {
  return [...(await scope.within((inner) => measureSync(inner, runs))), await measureAgent(scope, runs)];
}
