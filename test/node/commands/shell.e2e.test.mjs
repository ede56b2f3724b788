import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLI, EVERYTHING, FILESYSTEM, runCli, tempFolder } from '../../support/cli.mjs';
import { trackerProject } from '../../support/tracker-project.mjs';

const inProject =
  ({ root }) =>
  (...args) =>
    runCli(args, { cwd: root });

test("tools and call use the project's config, and print only the answer on stdout", async () => {
  const project = trackerProject();
  const cli = inProject(project);
  const [list, one, page, selected, failed] = await Promise.all([
    cli('tools'),
    cli('tools', 'get_issue', '--json'),
    cli('call', 'list_issues'),
    cli('call', 'list_issues', '--input', '{"limit":2}', '--select', '$.issues[*].id'),
    cli('call', 'export_issues', '--json'),
  ]);
  assert.match(list.stdout, /^list_issues +\(cursor\?, limit\?\) +\[read-only\] Lists issues/m);
  assert.deepEqual(JSON.parse(one.stdout).tools[0].inputSchema.required, ['id']);
  assert.equal(JSON.parse(page.stdout).issues.length, 500);
  assert.deepEqual([selected.code, selected.stdout], [0, '[1,2]\n']);
  assert.deepEqual([failed.code, JSON.parse(failed.stdout).isError], [1, true]);
  assert.match(failed.stderr, / at .*server\.mjs.*Tool error/s);

  // As Windows PowerShell pipes it.
  const input = Buffer.from('\ufeff{"id": 7}\r\n', 'utf16le');
  const args = [CLI, 'call', 'get_issue', '--input', '-', '--select', '$.id'];
  assert.equal(spawnSync(process.execPath, args, { cwd: project.root, input, encoding: 'utf8' }).stdout, '7\n');
});

test('a mistake is named with what was probably meant', async () => {
  const cli = inProject(trackerProject());
  const cases = [
    [['cal'], /Did you mean "call"/],
    [['call', 'list_isues'], /Did you mean "list_issues"/],
    [['call', 'get_issue', '--inptu', '{}'], /Did you mean "--input"/],
    [['call', 'get_issue', '--input', "{'id':1}"], /--input: JSON needs double quotes/],
    [['call', 'get_issue', '--select', 'id'], /--select: .*must start with \$/],
    [['tools', '--name', 'traker'], /Did you mean "tracker"/],
    [['tools', '--env', 'hunter22'], /^(?!.*hunter22).*--env takes NAME=VALUE/],
    [['tools', '--header', 'A: b'], /--header is for a server that is reached by a URL/],
  ];
  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await cli(...args);
    assert.deepEqual([code, stdout], [2, ''], stderr);
    assert.match(stderr, message);
  }
});

test('--env reaches the server, its value is hidden, and progress goes to stderr', async () => {
  const server = ['--', process.execPath, EVERYTHING];
  const [env, slow] = await Promise.all([
    runCli(['call', 'get-env', '--env', 'SHOP_KEY=hunter2=hunter2', '--select', '$.SHOP_KEY', ...server]),
    runCli(['call', 'trigger-long-running-operation', '--input', '{"duration":0.2,"steps":2}', ...server]),
  ]);
  assert.equal(env.stdout, '"[hidden]"\n');
  assert.match(slow.stderr, /^Progress: 1 of 2$/m);
  assert.doesNotMatch(slow.stdout, /Progress/);
});

test('call leaves no server waiting for roots, and still reaches a tool that is listed only with them', async () => {
  const root = tempFolder();
  const onExit = `import { writeFileSync } from 'node:fs'; process.on('exit', () => writeFileSync('ended', 'by itself'));`;
  const server = ['--', process.execPath, '--import', `data:text/javascript,${encodeURIComponent(onExit)}`, EVERYTHING];
  const echo = await runCli(['call', 'echo', '--input', '{"message":"hi"}', ...server], { cwd: root });
  assert.deepEqual([echo.stdout, readFileSync(join(root, 'ended'), 'utf8')], ['Echo: hi\n', 'by itself']);
  assert.match(
    (await runCli(['call', 'get-roots-list', ...server], { cwd: root })).stderr,
    /nobody was there to answer/,
  );
});

test('a server that may have written gets time to save its work when its input closes', async () => {
  const root = tempFolder();
  const onEnd = `import { writeFileSync } from 'node:fs';
    process.stdin.on('end', () => setTimeout(() => writeFileSync('saved', 'yes'), 150));`;
  const server = [process.execPath, '--import', `data:text/javascript,${encodeURIComponent(onEnd)}`, FILESYSTEM, root];
  const input = JSON.stringify({ path: join(root, 'made') });
  const { code } = await runCli(['call', 'create_directory', '--input', input, '--', ...server], { cwd: root });
  assert.deepEqual([code, readFileSync(join(root, 'saved'), 'utf8')], [0, 'yes']);
});

test('check lints, keeps a snapshot, and fails on a breaking change or a broken snapshot', async () => {
  const project = trackerProject();
  const cli = inProject(project);
  const snapshot = join(project.root, '.mcp-inspector/definitions/tracker.json');
  assert.equal((await cli('check', '--update', '--', 'node', 'server.mjs')).code, 0);
  project.edit('{ query: z.string() }', '{ text: z.string() }');
  const changed = await cli('check', '--json');
  const breaks = JSON.parse(changed.stdout).findings.filter(({ level }) => level === 'breaking');
  assert.deepEqual(
    [changed.code, ...breaks.map(({ tool, message }) => `${tool}: ${message}`)],
    [1, 'search_issues: Input $.query: it was removed.', 'search_issues: Input $.text: it is now required.'],
  );
  writeFileSync(snapshot, readFileSync(snapshot, 'utf8').replace('"tools"', '\n<<<<<<< HEAD\n"tools"'));
  const broken = await cli('check');
  assert.equal(broken.code, 1);
  assert.match(broken.stdout, /tracker\.json: .*git conflict markers \(line 4/);
});

test('the reference servers give no error', async () => {
  const mcpServers = {
    everything: { command: process.execPath, args: [EVERYTHING] },
    files: { command: process.execPath, args: [FILESYSTEM, '.'] },
  };
  const { code, stdout } = await runCli(['check'], {
    cwd: tempFolder({ '.mcp.json': JSON.stringify({ mcpServers }) }),
  });
  assert.equal(code, 0, stdout);
  assert.match(stdout, /^everything: \d+ tools.*no snapshot.*^files: \d+ tools/ms);
});
