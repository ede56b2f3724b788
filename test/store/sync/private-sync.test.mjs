import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buildCall } from '../../../src/model/calls/call.ts';
import { projectRecords } from '../../../src/node/agent/records/project-records.ts';
import { keepRerun } from '../../../src/node/agent/records/read-record.ts';
import { NodeFiles } from '../../../src/node/node-files.ts';
import { privatePathOf } from '../../../src/project/records-file/private-files.ts';
import { exportRecords } from '../../../src/store/sync/file-sync.ts';
import { inRepo, tempFolder } from '../../support/cli.mjs';
import { newProject, plainFiles, Profile } from '../../support/synced-project.mjs';
import { projectHome } from '../../../src/node/agent/records/records-home.ts';

function agentIn({ root }) {
  const files = new NodeFiles(root);
  return { files, records: projectHome(files) };
}

const IGNORE = '.vscode/.gitignore';
const answerOf = (record) => record.output[0].text;
const report = ({ root }, query = { rating: 'all' }) => projectRecords(new NodeFiles(root), query);
const reported = async (project, id) => (await report(project, { id })).records[0];
const watched = (profile, id, answer, logs) => profile.call(id, answer, { rerunOf: 'a', unasked: true, logs });

async function begin(filesOf = (root) => root) {
  const project = newProject();
  const me = new Profile(filesOf(project.root));
  await me.flag('a', 'first', 'wrong', { logs: 'first log' });
  await me.flag('b', 'second');
  project.git.commitRecords();
  return { project, me, git: project.git };
}

for (const [host, filesOf] of [
  ['with conditional writes', (root) => root],
  ['without them', plainFiles],
]) {
  test(`${host}: git takes nothing of ours until the records file is added by force`, async () => {
    const { root, git, records } = newProject();
    const me = new Profile(filesOf(root));
    await me.sync();
    assert.deepEqual(readdirSync(root), ['.git']);
    await me.flag('a', '', 'wrong', { logs: 'a log' });
    // What a writer that was killed leaves behind.
    for (const name of ['.12-0123456789ab.tmp', 'inspector-records.json.crswap', 'settings.json']) {
      writeFileSync(join(root, '.vscode', name), '{}');
    }
    assert.equal(git('status --porcelain -uall'), '?? .vscode/settings.json\n');
    git.commitRecords();
    await me.flag('b');
    assert.deepEqual([git('status --porcelain -uall'), records().length], [' M .vscode/inspector-records.json\n', 2]);
  });

  test(`${host}: a watched rerun and logs reach the agent, and no later write carries them to git`, async () => {
    const { project, me, git } = await begin(filesOf);
    assert.equal((await reported(project, 'a')).logs, 'first log');
    await watched(me, 'w1', 'password hunter2', 'token t0k3n');
    await me.sync();
    assert.equal(git('status --porcelain -uall'), '');
    const writes = [
      () => me.store.comment('b', 'on another record'),
      () => me.store.comment('a', 'on this one'),
      () => me.store.moveFlagged('b', 'a'),
      () => me.store.ignoreField({ toolName: 'sum', field: '$.took', isIgnored: true }),
      () => (rmSync(project.path), me.reopen(true)),
    ];
    for (const [index, write] of writes.entries()) {
      // The rerun and the person's change wait for the same write.
      await watched(me, `again${index}`, `password hunter2 ${index}`, 'token t0k3n');
      await write();
      await me.sync();
      git('add -A');
      assert.equal(git.tries('grep --cached -E hunter2|t0k3n|first.log'), false, String(write));
      const { output, firstOutput, change, logs } = await reported(project, 'a');
      assert.deepEqual(
        [output, firstOutput, change, logs],
        [`password hunter2 ${index}`, 'wrong', 'unknown', 'token t0k3n'],
      );
    }
    assert.doesNotMatch(await exportRecords(me.store), /hunter2|t0k3n/);
  });
}

test("a user's own ignore file keeps its text, its line ends and its exceptions", async () => {
  for (const [own, status] of [
    ['*.log\r\n# café\r\nlaunch.json', ''],
    ['*.log\n', ''],
    ['!/inspector-records.json\n', '?? .vscode/inspector-records.json\n'],
  ]) {
    const { root, git } = newProject();
    mkdirSync(join(root, '.vscode'));
    writeFileSync(join(root, IGNORE), own);
    const me = new Profile(root);
    await me.flag('a');
    const text = readFileSync(join(root, IGNORE), 'utf8');
    assert.ok(
      text.startsWith(own) && text.split('\n').includes(own.split('\n').at(-1) + (own.includes('\r') ? '\r' : '')),
    );
    assert.equal(/[^\r]\n/.test(text), !own.includes('\r'));
    assert.equal(git('status --porcelain -uall'), `?? ${IGNORE}\n${status}`);
    await me.flag('b');
    assert.equal(readFileSync(join(root, IGNORE), 'utf8'), text);
  }
});

test('no record is written where the ignore file cannot be', async () => {
  const project = newProject();
  mkdirSync(join(project.root, IGNORE), { recursive: true });
  await assert.rejects(new Profile(project.root).flag('a'), /EISDIR/);
  assert.equal(project.text(), undefined);
});

test("a person's rerun is written, and a watched one only by being rated, each without its logs", async () => {
  const { project, me } = await begin();
  await me.call('mine', 'my answer', { rerunOf: 'a', logs: 'my log' });
  for (let n = 0; n < 25; n++) await me.store.saveTraffic({ calls: [rerunCall(`w${n}`, `watched ${n}`, n + 99)] }, {});
  await me.sync();
  assert.equal(answerOf(project.records()[0]), 'my answer');
  assert.equal((await reported(project, 'a')).output, 'watched 24');
  await me.store.rate('a', 'bad');
  await me.sync();
  assert.equal(answerOf(project.records()[0]), 'watched 24');
  assert.doesNotMatch(project.text(), /"logs"/);
  const { change, logs } = await reported(project, 'a');
  assert.deepEqual([change, logs], ['same', 'log of w24']);
});

function rerunCall(id, text, laterBy = 99) {
  const start = { id, rerunOf: 'a', unasked: true, server: 's', toolName: 'sum', input: '{}' };
  const resultText = `{"content":[{"type":"text","text":"${text}"}],"structuredContent":{"n":1.0}}`;
  const end = { status: 'completed', result: JSON.parse(resultText), resultText, logs: `log of ${id}` };
  return buildCall({ ...start, startedAt: Date.now() + laterBy }, end);
}

test('a watched rerun shows that an archived record may have regressed, until runs confirm it', async () => {
  const { project, me } = await begin();
  await me.store.rate('a', 'good');
  await watched(me, 'w', 'broken');
  await me.sync();
  assert.match((await report(project, {})).note, /may have regressed.*a \(sum\)/);
  const { output, firstOutput, change } = await reported(project, 'a');
  assert.deepEqual([output, firstOutput, change], ['broken', 'wrong', 'unknown']);
});

test('logs that the file has stay through every write, and are read', async () => {
  const { project, me } = await begin();
  project.write(project.text().replace('"id": "b",', '"id": "b", "logs": "an old log",'));
  await me.sync();
  assert.equal((await reported(project, 'b')).logs, 'an old log');
  await me.store.comment('b', 'changed');
  await me.call('b2', 'again', { rerunOf: 'b', logs: 'a new log' });
  await me.store.rate('b', 'good');
  await me.sync();
  const { first, logs } = project.records().find(({ id }) => id === 'b');
  assert.deepEqual([first.logs, logs, (await reported(project, 'b')).logs], ['an old log', undefined, 'a new log']);
});

test("an outside edit of a record takes none of its logs from the browser's history", async () => {
  const { project, me } = await begin();
  rmSync(join(project.root, '.mcp-inspector'), { recursive: true });
  project.write(project.text().replace('"comment": "first"', '"comment": "edited"'));
  await me.sync();
  assert.equal((await me.store.record('a')).logs, 'first log');
  assert.deepEqual(
    (await me.displaced()).records.flatMap(({ others }) => others),
    [],
  );
});

for (const [what, edit] of [
  ['another input', (text) => text.replace('"input": "{}"', '"input": "{\\"n\\":2}"')],
  ['another latest call', (text) => text.replace('"lastRunAt": null', '"lastRunAt": "2020-01-01T00:00:00Z"')],
]) {
  test(`a private rerun is not shown on a branch where its record has ${what}`, async () => {
    const { project, me, git } = await begin();
    await me.delete('b');
    git.commitRecords();
    git('checkout -qb other');
    project.write(edit(project.text()));
    git.commit();
    git('checkout -q main');
    await watched(me, 'w', 'of main');
    await me.sync();
    for (const [branch, answer] of [
      ['other', 'wrong'],
      ['main', 'of main'],
    ]) {
      git(`checkout -q ${branch}`);
      assert.equal((await reported(project, 'a')).output, answer);
      await me.sync();
      assert.deepEqual([answerOf(await me.store.record('a')), git('status --porcelain')], [answer, '']);
    }
  });
}

test("an agent's rerun is kept as it was spelled, and another browser gets it and the logs", async () => {
  const { project, git } = await begin();
  const rerun = rerunCall('by-agent', 'fixed');
  assert.equal(await keepRerun(agentIn(project), project.records()[0], rerun), undefined);
  assert.equal((await reported(project, 'a')).structuredContent, '{"n":1.0}');
  const other = new Profile(project.root);
  await other.sync();
  const [first, latest] = await other.store.callsWithBodies(['a', 'by-agent']);
  assert.deepEqual([first.body.logs, latest.body.result], ['first log', rerun.body.result]);
  await other.store.comment('a', 'seen');
  await other.sync();
  assert.doesNotMatch(git('diff'), /fixed|log/);
});

test("an agent's rerun is dropped if its record became another during the call", async () => {
  const { project, me } = await begin();
  const [before] = project.records();
  await me.call('mine', 'my answer', { rerunOf: 'a' });
  await me.sync();
  await keepRerun(agentIn(project), before, rerunCall('late', 'too late'));
  assert.equal((await reported(project, 'a')).output, 'my answer');
});

test('a private file goes with its record', async () => {
  const { project, me } = await begin();
  const path = join(project.root, privatePathOf('a'));
  assert.ok(existsSync(path));
  await me.delete('a');
  assert.ok(!existsSync(path));
});

test('a damaged private file is named and replaced, and a newer one is left as it is', async () => {
  const { project, me } = await begin();
  const path = join(project.root, privatePathOf('a'));
  writeFileSync(path, '{"version":1,');
  const { totalRecords, note } = await report(project);
  assert.equal(totalRecords, 2);
  assert.match(note, /Cannot read \.mcp-inspector\/records\/.*ends too early/);
  await watched(me, 'w', 'fixed');
  await me.sync();
  assert.equal((await reported(project, 'a')).output, 'fixed');

  writeFileSync(path, '{"version":2}');
  await watched(me, 'w2', 'again');
  await me.store.comment('b', 'still written');
  await assert.rejects(me.sync(), /version 2, from a newer/);
  assert.deepEqual([readFileSync(path, 'utf8'), project.records()[1].comment], ['{"version":2}', 'still written']);
});

test('a private file of version 1 is laid over its record', async () => {
  const fixture = (name) => readFileSync(inRepo(`test/fixtures/formats/${name}`), 'utf8');
  const root = tempFolder({
    '.vscode/inspector-records.json': fixture('records-v1-minimal.json'),
    [privatePathOf('r1')]: fixture('private-record-v1.json'),
  });
  const { output, firstOutput, logs, comment } = await reported({ root }, 'r1');
  assert.deepEqual([output, firstOutput, logs, comment], ['42', '41', 'adding again', 'Should be 42']);
});
