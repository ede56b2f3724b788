import assert from 'node:assert/strict';
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { projectStore } from '../../src/inspector/hosts/project-store.ts';
import { ProjectWatcher } from '../../src/node/files/project-watcher.ts';
import { NodeFiles } from '../../src/node/node-files.ts';
import { nodeLibrary } from '../../src/node/saved-tests/node-library.ts';
import { eventually, inRepo, tempFolder } from '../support/cli.mjs';

const RECORDS = '.vscode/inspector-records.json';
const TEST = '.mcp-inspector/tests/a.json';
const POSIX_ONLY = { skip: process.platform === 'win32' };

const gitIn =
  (cwd) =>
  (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd, stdio: 'pipe' });

function put(root, path, text) {
  fs.mkdirSync(dirname(join(root, path)), { recursive: true });
  fs.writeFileSync(join(root, path), text);
}

describe('a conditional write', () => {
  test('happens only while the file is as it was read', async () => {
    const files = new NodeFiles(tempFolder());
    const none = await files.readVersioned(RECORDS);
    const first = await files.writeIfUnchanged(RECORDS, 'größe', none.version);
    assert.deepEqual(await files.readVersioned(RECORDS), { version: first, text: 'größe' });
    assert.deepEqual(await files.readVersioned(RECORDS, first), { version: first, text: undefined });
    assert.equal(await files.writeIfUnchanged(RECORDS, 'late', none.version), undefined);

    put(files.root, RECORDS, 'GRÖßE');
    assert.equal(await files.writeIfUnchanged(RECORDS, 'late', first), undefined);
    assert.equal(await files.read(RECORDS), 'GRÖßE');
    await files.remove(RECORDS);
    assert.equal(await files.writeIfUnchanged(RECORDS, 'late', first), undefined);
    assert.deepEqual(await files.list('.vscode'), []);
  });

  test('loses no update between processes', async () => {
    const root = tempFolder({ [RECORDS]: '0' });
    const count = `
      const { NodeFiles } = await import('${pathToFileURL(inRepo('src/node/node-files.ts'))}');
      const files = new NodeFiles(process.argv[1]);
      await files.write('.vscode/' + process.pid, '');
      while ((await files.list('.vscode')).filter(Number).length < 2) await new Promise((go) => setTimeout(go, 5));
      for (let done = 0; done < 40; ) {
        const { text, version } = await files.readVersioned('${RECORDS}');
        if (await files.writeIfUnchanged('${RECORDS}', String(Number(text) + 1), version)) done++;
      }`;
    const run = () =>
      promisify(execFile)(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', count, root]);
    await Promise.all([run(), run()]);
    assert.equal(fs.readFileSync(join(root, RECORDS), 'utf8'), '80');
  });

  test("takes over a killed writer's lock", async () => {
    const files = new NodeFiles(tempFolder());
    const lock = join(files.root, `${RECORDS}.lock`);
    fs.mkdirSync(lock, { recursive: true });
    fs.utimesSync(lock, 1, 1);
    assert.ok(await files.writeIfUnchanged(RECORDS, '{}', ''));
    assert.ok(!fs.existsSync(lock));
  });
});

describe('watching', () => {
  async function watching(t, root) {
    const news = [];
    const watcher = new ProjectWatcher(new NodeFiles(root), (item) => news.push(item));
    t.after(() => watcher.stop());
    await eventually(() => assert.deepEqual(news, [{}]));
    const heard = async (change, check) => {
      news.length = 0;
      change();
      await eventually(() => assert.ok(news.some(check), JSON.stringify(news)));
    };
    // Written until it is heard by name, since a watch that is starting afresh says only that anything may have changed.
    const hearsOf = (path) => {
      news.length = 0;
      return eventually(() => {
        put(root, path, String(Math.random()));
        assert.ok(
          news.some(({ paths }) => paths?.includes(path)),
          path,
        );
      });
    };
    return { news, heard, hearsOf };
  }
  const isGeneral = ({ paths, stopped }) => !paths && !stopped;

  test('begins before the folders exist, and keeps to our files', async (t) => {
    const root = tempFolder();
    const { news, heard, hearsOf } = await watching(t, root);
    await heard(() => put(root, '.mcp-inspector/results/a/1.json', '{}'), isGeneral);
    for (const path of [RECORDS, TEST, '.mcp-inspector/results/a/2.json']) await hearsOf(path);
    for (const path of ['.vscode/settings.json', 'src/a.json']) put(root, path, '{}');
    await hearsOf(RECORDS);
    assert.doesNotMatch(JSON.stringify(news), /settings|src/);
  });

  test('survives checkouts that remove its folders and bring them back', async (t) => {
    const root = tempFolder({ README: '' });
    const git = gitIn(root);
    git('init', '-b', 'bare');
    git('add', '.');
    git('commit', '-m', 'Start');
    git('checkout', '-b', 'main');
    for (const path of [RECORDS, TEST]) put(root, path, '{}');
    git('add', '.');
    git('commit', '-m', 'Flag');
    const { heard, hearsOf } = await watching(t, root);
    await heard(() => ['bare', 'main'].forEach((branch) => git('checkout', branch)), isGeneral);
    for (const path of [RECORDS, TEST]) await hearsOf(path);
  });

  test('says that it has stopped while the project is away', POSIX_ONLY, async (t) => {
    const root = join(tempFolder({ [`shop/${RECORDS}`]: '{}' }), 'shop');
    const { heard, hearsOf } = await watching(t, root);
    await heard(
      () => fs.renameSync(root, `${root}-2`),
      ({ stopped }) => /renamed/.test(stopped),
    );
    await heard(() => fs.renameSync(`${root}-2`, root), isGeneral);
    await hearsOf(RECORDS);
  });

  test("passes over a tap's heartbeat", async (t) => {
    const log = '.mcp-inspector/traffic/a.jsonl';
    const root = tempFolder({ [log]: '', [RECORDS]: '' });
    const { news, heard } = await watching(t, root);
    await heard(
      () => fs.appendFileSync(join(root, log), '{}\n'),
      ({ paths }) => paths?.includes(log),
    );
    const touch = () => [log, RECORDS].forEach((path) => fs.utimesSync(join(root, path), new Date(), new Date()));
    await heard(touch, ({ paths }) => paths?.includes(RECORDS));
    assert.deepEqual(news, [{ paths: [RECORDS] }]);
  });
});

test('a renamed project folder is not made again, and another in its place is not written to', async () => {
  const root = join(tempFolder({ [`shop/${RECORDS}`]: 'ours' }), 'shop');
  const files = new NodeFiles(root);
  fs.renameSync(root, `${root}-2`);
  for (const attempt of [() => files.write(RECORDS, ''), () => files.read(RECORDS), () => files.create(TEST, '')]) {
    await assert.rejects(attempt, /"shop" was moved, renamed or deleted/);
  }
  assert.ok(!fs.existsSync(root));
  fs.mkdirSync(root);
  await assert.rejects(files.write(RECORDS, ''), /replaced by another folder/);
  fs.rmdirSync(root);
  fs.renameSync(`${root}-2`, root);
  assert.equal(await files.read(RECORDS), 'ours');
});

test('a project keeps its store, and another at its path gets its own', (t) => {
  const saved = new Map();
  const localStorage = { getItem: (key) => saved.get(key), setItem: (key, value) => saved.set(key, value) };
  Object.defineProperty(globalThis, 'localStorage', { value: localStorage, configurable: true });
  t.after(() => delete globalThis.localStorage);
  const root = join(tempFolder({ 'app/README': '' }), 'app');
  const git = gitIn(root);
  const store = () => projectStore(new NodeFiles(root).describe());
  const clone = (origin) => {
    fs.rmSync(root, { recursive: true });
    fs.mkdirSync(root);
    git('init');
    if (origin) git('remote', 'add', 'origin', origin);
    return store();
  };

  const shop = store();
  assert.equal(shop, `project-${new NodeFiles(root).id}`, 'the name that version 0.1 gave it');
  git('init');
  assert.equal(store(), shop);
  git('remote', 'add', 'origin', 'git@example.com:team/shop.git');
  assert.equal(store(), shop);
  assert.equal(new Set([shop, clone('git@example.com:team/blog.git'), clone()]).size, 3);
  assert.equal(clone('https://example.com/team/shop'), shop);
});

test('no link under our folders is followed', POSIX_ONLY, async () => {
  const outside = tempFolder({ '1.json': 'theirs' });
  const files = new NodeFiles(tempFolder({ '.mcp-inspector/results/.keep': '' }));
  const library = nodeLibrary(files);
  await library.save('a', { steps: [{ tool: 'echo', input: {} }] });
  fs.symlinkSync(outside, join(files.root, '.mcp-inspector/results/a'));
  assert.equal((await library.list()).tests.length, 1);
  await assert.rejects(files.write('.mcp-inspector/results/a/2.json', ''), /results\/a is a symbolic link/);
  await library.delete('a');

  fs.rmdirSync(join(files.root, '.mcp-inspector/tests'));
  fs.symlinkSync(outside, join(files.root, '.mcp-inspector/tests'));
  await assert.rejects(library.delete('1'), /symbolic link/);
  await assert.rejects(files.create(TEST, ''), /symbolic link/);
  assert.deepEqual(fs.readdirSync(outside), ['1.json']);
});

test("a killed writer's temporary files are removed, and no others", async () => {
  const gone = spawnSync(process.execPath, ['-e', '']).pid;
  const left = [`.vscode/.${gone}-0123456789ab.tmp`, '.mcp-inspector/results/a/.0123456789ab.tmp'];
  const kept = [`.vscode/.${process.pid}-0123456789ab.tmp`, '.vscode/notes.tmp', '.0123456789ab.tmp'];
  const root = tempFolder(Object.fromEntries([...left, ...kept].map((path) => [path, ''])));
  await new NodeFiles(root).removeLeftovers();
  assert.deepEqual(
    [...left, ...kept].filter((path) => fs.existsSync(join(root, path))),
    kept,
  );
});
