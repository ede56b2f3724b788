import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileApi } from '../../src/node/hosts/file-api.ts';
import { NodeFiles } from '../../src/node/node-files.ts';
import { LogWriter } from '../../src/node/tap/log-writer.ts';
import { makePrivate } from '../../src/project/ignore-file.ts';
import { readProposals, writeProposal } from '../../src/project/proposals.ts';
import { TestLibrary } from '../../src/project/tests/test-library.ts';
import { tempFolder } from '../support/cli.mjs';
import { gitIn } from '../support/git.mjs';
import { logFiles, TRAFFIC } from '../support/traffic-logs.mjs';

const takenByGit = (root) => gitIn(root)('ls-files').trim().split('\n');

test("git takes a test, but no result, proposal or log, whatever the user's ignore file says", async () => {
  const files = new NodeFiles(tempFolder({ '.mcp-inspector/.gitignore': '!*\n' }));
  const page = fileApi(files);
  const library = new TestLibrary(page);
  const timestamp = new Date().toISOString();
  await library.save('A', { steps: [{ tool: 'x' }] });
  await library.addRun('a', { status: 'passed', timestamp, duration_ms: 1, testVersions: {}, steps: [] });
  await writeProposal(page, { id: 'r', note: 'Done', proposedAt: timestamp });
  const writer = new LogWriter(files);
  writer.describe({ server: 'shop', startedAt: Date.now() });
  await writer.close();

  assert.deepEqual(takenByGit(files.root), ['.mcp-inspector/.gitignore', '.mcp-inspector/tests/a.json']);
  assert.equal(await files.read('.mcp-inspector/.gitignore'), '!*\n');
  const { proposals, broken } = await readProposals(page);
  assert.deepEqual([[...proposals.keys()], broken], [['r'], []]);
  assert.equal((await library.listRuns('a')).results.length, 1);
  assert.equal(logFiles(files.root).length, 1);
});

test("an ignore file in the folder itself is completed once, and keeps the user's exceptions", async () => {
  const files = new NodeFiles(
    tempFolder({ [`${TRAFFIC}/.gitignore`]: '!b.jsonl\n', [`${TRAFFIC}/a.jsonl`]: '', [`${TRAFFIC}/b.jsonl`]: '' }),
  );
  await makePrivate(files, TRAFFIC);
  await makePrivate(files, TRAFFIC);
  assert.equal(await files.read(`${TRAFFIC}/.gitignore`), '*\n!b.jsonl\n');
  assert.deepEqual(takenByGit(files.root), [`${TRAFFIC}/b.jsonl`]);
});
