// The fixtures were written by releases, and are never edited.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { NodeFiles } from '../../src/node/node-files.ts';
import { readSnapshot } from '../../src/project/definitions.ts';
import { readProposals, writeProposal } from '../../src/project/proposals.ts';
import { readProof } from '../../src/project/tests/test-proofs.ts';
import { inRepo, tempFolder } from '../support/cli.mjs';

const fixture = (name) => readFileSync(inRepo(`test/fixtures/formats/${name}`), 'utf8');
const projectWith = (path, text) => new NodeFiles(tempFolder({ [path]: text }));

const PROPOSAL = JSON.parse(fixture('proposal-unversioned.json'));
const PROPOSAL_PATH = `.mcp-inspector/proposals/${PROPOSAL.id}.json`;

test('a snapshot of version 1 opens whole', async () => {
  const text = fixture('definitions-v1.json');
  const { tools, prompts } = await readSnapshot(projectWith('.mcp-inspector/definitions/shop.json', text), 'shop');
  assert.deepEqual([tools, prompts], [JSON.parse(text).tools, undefined]);
});

test('a proposal with no version opens whole, and is written again as version 1', async () => {
  const files = projectWith(PROPOSAL_PATH, fixture('proposal-unversioned.json'));
  const whole = { proposals: new Map([[PROPOSAL.id, PROPOSAL]]), broken: [] };
  assert.deepEqual(await readProposals(files), whole);
  await writeProposal(files, PROPOSAL);
  assert.deepEqual(JSON.parse(await files.read(PROPOSAL_PATH)), { version: 1, ...PROPOSAL });
  assert.deepEqual(await readProposals(files), whole);
});

test('a proposal of a newer version is neither read nor replaced', async () => {
  const text = JSON.stringify({ ...PROPOSAL, version: 2 });
  const files = projectWith(PROPOSAL_PATH, text);
  const cause = `${PROPOSAL_PATH}: it has version 2, from a newer mcp-inspector-elements. Upgrade to use it.`;
  assert.deepEqual(await readProposals(files), {
    proposals: new Map(),
    broken: [{ id: PROPOSAL.id, error: `Cannot read ${cause}` }],
  });
  await assert.rejects(writeProposal(files, PROPOSAL), { message: `Cannot replace ${cause}` });
  assert.equal(await files.read(PROPOSAL_PATH), text);
});

test('a proof of version 1 opens whole', async () => {
  const text = fixture('proof-v1.json');
  const proof = await readProof(projectWith('.mcp-inspector/proofs/total.json', text), 'total');
  assert.deepEqual({ version: 1, ...proof }, JSON.parse(text));
});
