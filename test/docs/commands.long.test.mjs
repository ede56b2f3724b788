// The manual's commands and JSON files, taken from its Markdown and run in a project whose `server.js` is the tracker.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { askAgent, eventually, inRepo, runCli, startServing } from '../support/cli.mjs';
import { BLOCKS, examplesIn, manualProject } from '../support/manual.mjs';
import { execute, flag, newProfile, pickTool, visit } from '../support/page.mjs';
import { serveAuthorization } from '../support/servers/oauth.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { logFiles } from '../support/traffic-logs.mjs';

const { take, unused } = examplesIn('sh', 'json');
const [CONFIG] = take('docs/guides/server.md#1-open-the-panel', 'json');
const [VSCODE_CONFIG] = take('docs/guides/vscode.md#2-open-the-panel', 'json');
const env = { ...process.env, npm_config_offline: 'true', SHOP_SECRET: 'CANARY-42', SHOP_TOKEN: 'CANARY-43' };

/** Gives the script's stdout, and rejects if any of its lines fails. */
const shell = async (cwd, script) => (await promisify(execFile)('sh', ['-ec', script], { cwd, env })).stdout;

async function cli(cwd, ...args) {
  const { code, stdout, stderr } = await runCli(args, { cwd, env });
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** A real client on the server that a config's entry starts, as an editor would run it. */
async function connectTo(t, root, { command, args }) {
  const client = new Client({ name: 'editor', version: '1.0.0' });
  t.after(() => client.close());
  const filled = args.map((arg) => arg.replace('${workspaceFolder}', root));
  await client.connect(new StdioClientTransport({ command, args: filled, cwd: root, env }));
  return client;
}

after(() =>
  assert.deepEqual(unused(), [
    // These build or install; the test of `npm run` below covers their names.
    'docs/backends.md#the-example (sh)',
    'docs/guides/vscode.md#1-install-the-extension (sh)',
    'docs/performance.md#performance (sh)',
    'docs/protocol.md#conformance (sh)',
  ]),
);

describe("the manual's", { concurrency: 3 }, () => {
  test('`npm run` lines name scripts that exist', () => {
    const { scripts } = JSON.parse(readFileSync(inRepo('package.json'), 'utf8'));
    const named = BLOCKS.flatMap(({ text }) => text.match(/(?<=npm run )[\w:]+/g) ?? []);
    assert.ok(named.length);
    assert.deepEqual(
      named.filter((name) => !scripts[name]),
      [],
    );
  });

  test('`open` lines serve the panel', async (t) => {
    const lines = [
      ...take('README.md#mcp-inspector-elements', 'sh', 2),
      ...take('docs/guides/server.md#1-open-the-panel', 'sh'),
      ...take('docs/watching.md#watching', 'sh'),
      ...take('docs/configs.md#mcp-configs', 'sh'),
      ...take('docs/apps.md#mcp-apps', 'sh'),
    ].flatMap((text) => text.match(/(?<=^npx --no-install ).*?(?=\s+#|$)/gm) ?? []);
    const cwd = manualProject({ '.vscode/mcp.json': VSCODE_CONFIG });
    assert.ok(lines.length);
    for (const line of new Set(lines)) {
      // Without npx in between, Ctrl+C reaches it.
      const script = `exec node_modules/.bin/${line.replace(' open', '$& --no-open')}`;
      const { url, stop } = await startServing(t, 'sh', ['-c', script], { cwd, env });
      assert.equal((await fetch(url)).status, 200, line);
      await stop();
    }
  });

  test('README, followed to the letter, lets the agent rerun and test a flag', async (t) => {
    const [config] = take('README.md#mcp-inspector-elements', 'json');
    const [line] = /(?<=^npx --no-install ).*?(?=\s+#)/m.exec(take('README.md#mcp-inspector-elements', 'sh', 2)[1]);
    const cwd = manualProject({ '.mcp.json': config });
    const script = `exec node_modules/.bin/${line.replace(' open', '$& --no-open')}`;
    const page = await visit(await newProfile(t), (await startServing(t, 'sh', ['-c', script], { cwd, env })).url);
    await pickTool(page, 'list_labels');
    await flag(page, await execute(page, {}), 'Wrong');

    const agent = await connectTo(t, cwd, JSON.parse(config).mcpServers.inspector);
    const id = await eventually(async () => (await askAgent(agent, 'inspector_records')).records[0].id);
    const { change, note } = await askAgent(agent, 'rerun_record', { id });
    assert.deepEqual([change, note], ['same', undefined]);
    const steps = [{ tool: 'list_labels' }];
    const { id: testId } = await askAgent(agent, 'save_test', { name: 'Labels', test: { record: id, steps } });
    assert.equal((await askAgent(agent, 'run_test', { testId })).status, 'passed');

    const bare = await connectTo(t, cwd, JSON.parse(CONFIG).mcpServers.inspector);
    await assert.rejects(askAgent(bare, 'list_tools'), /add "--", "node", "server.js" after "agent" in the "args"/);
  });

  test('server guide ends in a CI run that passes', async () => {
    const [saved] = take('docs/guides/server.md#5-save-a-test', 'json');
    const root = manualProject({ '.mcp.json': CONFIG, '.mcp-inspector/tests/new-issue.json': saved });
    await shell(root, take('docs/guides/server.md#6-run-it-in-ci', 'sh', 2).join('\n'));
    assert.match(readFileSync(join(root, 'junit.xml'), 'utf8'), /tests="1" failures="0" errors="0"/);
    assert.ok(existsSync(join(root, '.mcp-inspector/definitions/tracker.json')));
  });

  test('`cover` and `compare` lines draft a suite, and find no difference', async () => {
    const root = manualProject({ '.mcp.json': CONFIG, '.gitignore': 'node_modules' });
    const commit =
      'git init -q && git add . && git -c user.name=Test -c user.email=test@example.invalid commit -qm Base';
    const places = [
      'docs/guides/server.md#5-save-a-test',
      'docs/guides/server.md#7-compare-before-a-release',
      'docs/suites.md#a-suite-in-one-command-and-two-versions-side-by-side',
    ];
    await shell(
      root,
      [
        commit,
        // As in a pull request's job: on no branch, and the target is not fetched yet.
        'git branch -M main && git remote add origin "$PWD" && git checkout -q --detach',
        'GITHUB_BASE_REF=main',
        ...places.flatMap((place) => take(place, 'sh')),
      ].join('\n'),
    );
    assert.match(readFileSync(join(root, 'changes.md'), 'utf8'), /No difference in \d+ calls/);
  });

  test('`tools` and `call` lines print what they ask for', async () => {
    const [script] = take('docs/command-line.md#tools-and-call', 'sh');
    const output = await shell(manualProject({ '.vscode/mcp.json': VSCODE_CONFIG }), script);
    assert.match(output, /^list_issues\b.*^1200$.*"id": 7,/ms);
  });

  test('saved tests pass', async () => {
    const [config] = take('docs/policy.md#scratch-servers', 'json');
    const [whole] = take('docs/saved-tests.md#the-test-file', 'json');
    const root = manualProject({ '.vscode/mcp.json': config, '.mcp-inspector/tests/whole.json': whole });
    assert.match(await shell(root, take('docs/saved-tests.md#saved-tests', 'sh')[0]), /2 passed/);
    assert.ok(existsSync(join(root, '.mcp-inspector/tests', JSON.parse(whole).$schema)));
  });

  test('test with a secret is what the agent saves', async (t) => {
    const shown = JSON.parse(take('docs/saved-tests.md#secrets', 'json')[0]);
    const root = manualProject({ '.mcp.json': CONFIG });
    // The tracker has no such tool, and one that it has takes the same input.
    const withTool = ({ steps: [step], ...test }) => ({ ...test, steps: [{ ...step, tool: 'list_labels' }] });
    const agent = await connectTo(t, root, JSON.parse(CONFIG).mcpServers.inspector);
    await askAgent(agent, 'save_test', {
      name: 'Log in',
      test: withTool({ steps: [{ input: { password: 'hunter2' } }] }),
    });
    const { name, $schema, ...saved } = JSON.parse(
      readFileSync(join(root, '.mcp-inspector/tests/log-in.json'), 'utf8'),
    );
    assert.deepEqual(saved, withTool(shown));
  });

  test('policy lets the agent send what it allows', async (t) => {
    const [policy] = take('docs/policy.md#what-may-be-called-unasked', 'json');
    const root = manualProject({ '.mcp.json': CONFIG, '.mcp-inspector/policy.json': policy });
    const agent = await connectTo(t, root, JSON.parse(CONFIG).mcpServers.inspector);
    const { status } = await askAgent(agent, 'call_tool', { tool: 'delete_issue', input: { id: 1 } });
    assert.equal(status, 'completed');
    assert.ok(existsSync(join(root, '.mcp-inspector', JSON.parse(policy).$schema)));
  });

  test('entry for an agent reads the records file and shortens a big output as shown', async (t) => {
    const [records] = take('docs/formats.md#the-records-file', 'json');
    const root = manualProject({ '.mcp.json': CONFIG, '.vscode/inspector-records.json': records });
    const agent = await connectTo(t, root, JSON.parse(CONFIG).mcpServers.inspector);
    assert.equal((await askAgent(agent, 'inspector_records')).records[0].comment, 'Should be 42');

    const shown = JSON.parse(take('docs/agents.md#big-outputs', 'json')[0]);
    const { issues, nextCursor } = JSON.parse((await askAgent(agent, 'call_tool', { tool: 'list_issues' })).output);
    const brief = issues.map((issue) => (typeof issue === 'string' ? issue : { id: issue.id }));
    assert.deepEqual({ issues: brief, nextCursor }, shown);
  });

  test('entries for `tap` log a call', async (t) => {
    const [command, ...args] = take('docs/tap.md#claude-code', 'sh')[0]
      .replace(/^.*? -- /, '')
      .split(' ');
    const entries = [
      JSON.parse(take('docs/tap.md#vs-code-vscodemcpjson', 'json')[0]).servers.shop,
      JSON.parse(take('docs/tap.md#cursor-cursormcpjson', 'json')[0]).mcpServers.shop,
      { command, args },
    ];
    for (const entry of entries) {
      const root = manualProject();
      const client = await connectTo(t, root, entry);
      await client.callTool({ name: 'list_labels', arguments: {} });
      await client.close();
      assert.match(readFileSync(logFiles(root)[0], 'utf8'), /"toolName":"list_labels"/);
    }
  });

  test('configs for HTTP servers send their credentials', async (t) => {
    const toolsWith = (place, url) => {
      const root = manualProject({ 'shop.json': take(place, 'json')[0].replace('https://shop.example/mcp', url) });
      return cli(root, 'tools', '--config', 'shop.json');
    };
    const plain = await serveSdk2(t);
    assert.match(await toolsWith('docs/tap.md#an-http-server-that-needs-headers', plain.url), /echo/);
    assert.equal(plain.requests[0].headers.authorization, `Bearer ${env.SHOP_TOKEN}`);

    const knowsClient = (_form, { authorization }) => authorization === `Basic ${btoa(`ci:${env.SHOP_SECRET}`)}`;
    const guarded = await serveSdk2(t, { guard: (await serveAuthorization(t, { knowsClient })).guard });
    assert.match(await toolsWith('docs/configs.md#client-credentials', guarded.url), /echo/);
  });

  test('config with `dev.watch` is read with no warning', async () => {
    const [config] = take('docs/watching.md#what-is-watched', 'json');
    const cwd = manualProject({ '.vscode/mcp.json': config, 'dist/index.js': "import '../server.js';" });
    const { code, stderr } = await runCli(['tools'], { cwd });
    assert.deepEqual([code, stderr], [0, '']);
  });

  // pages.long.test.mjs shows these two in a browser.
  take('docs/guides/dashboard.md#1-give-the-tags-your-backend', 'json');
  take('docs/formats.md#a-traffic-log', 'json');
});
