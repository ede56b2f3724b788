import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { projectServers } from '../../../src/node/configs/project-servers.ts';
import { ProjectHost } from '../../../src/node/hosts/project-host.ts';
import { NodeFiles } from '../../../src/node/node-files.ts';
import { OwnWrites } from '../../../src/node/watch/own-writes.ts';
import { Sources } from '../../../src/node/watch/sources.ts';
import { eventually, tempFolder } from '../../support/cli.mjs';

const PATHS = [
  ...[
    'src/a.ts',
    'src/a.test.ts',
    'src/.a.ts.swp',
    'tools/b.py',
    '.env',
    'README.md',
    'data/issues.json',
    'prices.json',
  ],
  ...['dist/index.js', 'dist/lib/c.js', 'dist/index.js.map', 'out/d.js', 'node_modules/e/index.js', '.venv/f.py'],
  ...['state.db', '.vscode/inspector-records.json', '.mcp-inspector/tests/t.json'],
];
const project = (ignored = 'dist\nout/\n.env\n') =>
  tempFolder({ '.gitignore': ignored, ...Object.fromEntries(PATHS.map((path) => [path, ''])) });
const serverIn = (cwd, ...args) => ({ command: process.execPath, args, cwd });

function watched(root, args, patterns) {
  const sources = new Sources(root, serverIn(root, ...args), patterns && [{ folder: root, patterns }]);
  return PATHS.filter((path) => sources.has(join(root, path)));
}

test("by default the project's code is watched, and what the command names, even in an ignored folder", () => {
  const code = ['src/a.ts', 'src/a.test.ts', 'tools/b.py', '.env'];
  for (const ignored of ['dist\nout/\n.env\n', '\uFEFFdist\r\n# Built\r\n/out  \r\n.env']) {
    const root = project(ignored);
    assert.deepEqual(watched(root, ['.']), code);
    assert.deepEqual(watched(root, ['dist/index.js', '--prices=prices.json', 'state.db']), [
      ...code,
      ...['prices.json', 'dist/index.js', 'dist/lib/c.js'],
    ]);
  }
});

test("files, folders and globs take the place of the project's code", () => {
  const root = project();
  assert.deepEqual(watched(root, [], ['src/**/*.ts', '!**/*.test.ts']), ['src/a.ts']);
  assert.deepEqual(watched(root, [], ['./data', join(root, '*.{md,json}')]), PATHS.slice(5, 8));
  assert.deepEqual(watched(root, ['tools/b.py'], ['out/d.js', '.vscode', '.mcp-inspector']), [
    'tools/b.py',
    'out/d.js',
  ]);
});

test('a glob may start in another folder whose name has brackets', () => {
  const root = project();
  const other = join(tempFolder({ 'Files (x86)/lib/a.ts': '' }), 'Files (x86)');
  const sources = new Sources(root, { url: 'http://127.0.0.1/' }, [
    { folder: root, patterns: [join(other, '**/*.ts')] },
  ]);
  assert.deepEqual(
    ['lib/a.ts', 'lib/a.md'].map((path) => sources.has(join(other, path))),
    [true, false],
  );
});

test("dev.watch is read as a glob or a list, also on a tap's entry, and dev.debug is said to be ignored", async () => {
  const tap = { command: 'npx', args: ['mcp-inspector-elements', 'tap', '--', 'node', 'x.js'] };
  const servers = {
    one: { command: 'node', dev: { watch: 'src/**', debug: { type: 'node' } } },
    two: { ...tap, dev: { watch: ['a', '!b'] } },
    none: { command: 'node' },
  };
  const root = tempFolder({ '.vscode/mcp.json': JSON.stringify({ servers }) });
  const warnings = [];
  const configs = await projectServers(root, { warn: (text) => warnings.push(text) });
  assert.deepEqual(
    configs.map(({ watch }) => watch?.patterns),
    [['src/**'], ['a', '!b'], undefined],
  );
  assert.match(warnings.join(), /^[^,]*ignores "dev.debug"\.$/);
});

test('a save is heard by every page, one of which leads, also after a build replaces its folder', async (t) => {
  const root = project();
  const servers = [serverIn(root, 'dist/index.js'), { url: 'https://example.invalid/mcp' }];
  const host = new ProjectHost(new NodeFiles(root), { watch: { all: true } });
  t.after(() => host.close());
  await host.setServers(servers).ready;
  let listed;
  const heard = [[], []];
  const [first] = heard.map((events) =>
    host.connect(({ event, servers }) => (event ? events.push(event) : (listed ??= servers))),
  );
  assert.deepEqual([listed[0].watch, listed[1].watch], ['always', undefined]);
  const hears = (file, leads) =>
    eventually(() => assert.ok(heard[0].at(-1).files.includes(file))).then(() => {
      assert.deepEqual([heard[0].at(-1).servers, ...heard.map((news) => news.at(-1).leads)], [[0], leads, !leads]);
    });

  // As editors save: a new file takes the old one's place.
  writeFileSync(join(root, 'src/a.ts.tmp'), 'new');
  renameSync(join(root, 'src/a.ts.tmp'), join(root, 'src/a.ts'));
  await hears('src/a.ts', false);
  first.receive({ type: 'focus' });
  rmSync(join(root, 'dist'), { recursive: true });
  await hears('dist/index.js', true);
  mkdirSync(join(root, 'dist'));
  writeFileSync(join(root, 'dist/new.js'), 'built');
  await hears('dist/new.js', true);
});

test("a server's own writes restart it a few times at most, and an author's saves always do", () => {
  const found = [];
  const writes = new OwnWrites(['server.js'], (file) => found.push(file));
  const restarts = (file, times, wasBusy) =>
    times.filter((time) => writes.isSave(file, time, wasBusy) && !writes.restarted([file])).length;
  const seconds = Array.from({ length: 10 }, (_, index) => index * 1000);
  assert.equal(restarts('on-each-call.json', seconds, true), 0);
  assert.equal(restarts('on-a-timer.json', seconds, false), 3);
  assert.equal(restarts('generated.js', seconds, true), 2);
  assert.equal(restarts('server.js', seconds, true), 10);
  assert.equal(restarts('lib.js', [0], false) + restarts('lib.js', seconds, true), 11);
  assert.equal(restarts('template.html', [0, 50, 100, 150, 200, 4000, 13_000, 15_000, 40_000], false), 9);
  assert.deepEqual(found, ['on-each-call.json', 'on-a-timer.json', 'generated.js']);
});

test('of several servers, a save affects those that may use the file', () => {
  const root = tempFolder({
    'a.ts':
      "import { x } from './lib/shared.js'; import 'node:fs'; new Worker(new URL('./worker.mjs', import.meta.url));",
    'b.js': "require('./lib')",
    'open.js': 'await import(`./tools/${name}.js`)',
    'alias.ts': "import '@/anything';",
    'main.py': 'import json\nfrom shop.tools import run',
    ...Object.fromEntries(
      ['lib/shared.ts', 'lib/index.js', 'worker.mjs', 'shop/db.py', 'unused.js', '.env'].map((path) => [path, '']),
    ),
  });
  const configs = {
    ...Object.fromEntries(
      ['a.ts', 'b.js', 'open.js', 'alias.ts', 'main.py'].map((name) => [name, serverIn(root, name)]),
    ),
    published: { command: 'npx', args: ['-y', '@playwright/mcp@latest'], cwd: root },
    script: { command: 'npm', args: ['start'], cwd: root },
  };
  const all = Object.entries(configs).map(([name, config]) => [
    name,
    new Sources(root, { ...config, hasSiblings: true }),
  ]);
  const affected = (file) =>
    all.filter(([, sources]) => sources.isAffectedBy([join(root, file)])).map(([name]) => name);
  const unsure = ['open.js', 'alias.ts'];
  assert.deepEqual(affected('unused.js'), [...unsure, 'script']);
  for (const file of ['lib/shared.ts', 'worker.mjs']) assert.deepEqual(affected(file), ['a.ts', ...unsure, 'script']);
  assert.deepEqual(affected('lib/index.js'), ['b.js', ...unsure, 'script']);
  assert.deepEqual(affected('shop/db.py'), [...unsure, 'main.py', 'script']);
  assert.deepEqual(affected('.env'), Object.keys(configs));
  writeFileSync(join(root, 'b.js'), "require('./unused.js')");
  assert.ok(affected('b.js').includes('b.js') && affected('unused.js').includes('b.js'));
});

test('in a large project the code that the server imports is watched, also an import that a save adds', async (t) => {
  const others = Array.from({ length: 5100 }, (_, n) => [`apps/${n % 50}/${n}.js`, '']);
  const root = tempFolder({
    's.mjs': "import './lib/a.mjs';",
    'lib/a.mjs': '',
    'more/b.mjs': '',
    ...Object.fromEntries(others),
  });
  const host = new ProjectHost(new NodeFiles(root), { watch: { all: true } });
  t.after(() => host.close());
  await host.setServers([serverIn(root, 's.mjs')]).ready;
  const heard = [];
  host.connect(({ event }) => event && heard.push(...event.files));
  const save = (file, text) =>
    eventually(() => {
      if (!heard.includes(file)) writeFileSync(join(root, file), text);
      return sleep(300).then(() => assert.ok(heard.includes(file)));
    });
  writeFileSync(join(root, 'apps/1/1.js'), 'saved');
  await save('lib/a.mjs', "import '../more/b.mjs';");
  await save('more/b.mjs', 'saved');
  assert.deepEqual([...new Set(heard)], ['lib/a.mjs', 'more/b.mjs']);
});
