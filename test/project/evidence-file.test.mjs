import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { judging } from '../../src/model/compare/verdict.ts';
import { NodeFiles } from '../../src/node/node-files.ts';
import { evidencePathOf, readEvidenceFile, withUpdates, writeEvidenceFile } from '../../src/project/evidence-file.ts';
import { finishNow } from '../../src/util/work.ts';
import { answer, json, THEN } from '../support/answers.mjs';
import { inRepo, tempFolder } from '../support/cli.mjs';

const TEXT = readFileSync(inRepo('test/fixtures/formats/evidence-v1.json'), 'utf8');
const PATH = evidencePathOf('r1');
const projectWith = (text) => new NodeFiles(tempFolder({ [PATH]: text }));
const plain = (value) => JSON.parse(JSON.stringify(value));

test('evidence of version 1 opens whole, and still tells noise from a change', async () => {
  const evidence = await readEvidenceFile(projectWith(TEXT), PATH);
  assert.deepEqual(plain(Object.fromEntries(evidence)), JSON.parse(TEXT).calls);
  const changeTo = (data) => {
    const rated = answer(json({ cart: 'c_81f2aa', trace: 'tr_0f3a9c', open: true }), THEN, { id: 'r1' });
    return finishNow(
      judging([rated, answer(json(data), THEN, { id: 'r1-rerun' })], 'bad', [], (id) => evidence.get(id)),
    ).change;
  };
  assert.equal(changeTo({ cart: 'c_5d09ce', trace: 'tr_ab12cd', open: true }), 'volatile');
  assert.equal(changeTo({ cart: 'c_5d09ce', trace: 'tr_ab12cd', open: false }), 'changed');
});

test("a write keeps the rated call's evidence and the latest few, and no answer to a server's question", async () => {
  const files = projectWith(TEXT);
  const [step] = JSON.parse(TEXT).calls.r1.setup;
  const asked = {
    ...step,
    body: { ...step.body, replies: { answers: [{ content: { pin: 'CANARY' } }], secrets: ['CANARY'] } },
  };
  for (const [n, id] of ['a', 'b', 'c', 'd'].entries()) {
    await writeEvidenceFile(files, 'r1', 'r1', new Map([[id, { updatedAt: 2e12 + n, setup: [asked] }]]));
  }
  assert.deepEqual([...(await readEvidenceFile(files, PATH)).keys()], ['d', 'c', 'b', 'r1']);
  assert.doesNotMatch(await files.read(PATH), /CANARY/);
  assert.match(await files.read('.mcp-inspector/evidence/.gitignore'), /^\*$/m);
});

test('a damaged file names the place and is replaced, and a newer one is left alone', async () => {
  const added = withUpdates(new Map(), new Map([['r1', { mayNeedSetup: false }]]));
  const damaged = projectWith(TEXT.replace('[3, 9, "77b1e0"]', '[3]'));
  await assert.rejects(
    readEvidenceFile(damaged, PATH),
    /calls\.r1\.controls\[0\]\.runs\[0\]\.sightings.* must be a list/,
  );
  await writeEvidenceFile(damaged, 'r1', 'r1', added);
  assert.equal((await readEvidenceFile(damaged, PATH)).size, 1);
  const newer = projectWith(TEXT.replace('"version": 1', '"version": 2'));
  await assert.rejects(writeEvidenceFile(newer, 'r1', 'r1', added), /version 2, from a newer/);
});
