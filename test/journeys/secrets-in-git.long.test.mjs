import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import {
  askAgent,
  CLI,
  connectAgent,
  eventually,
  inRepo,
  runCli,
  startOpen,
  startServing,
  tempFolder,
} from '../support/cli.mjs';
import { button, execute, newProfile, pickTool, showView, visit, typeJson } from '../support/page.mjs';

const VAULT = inRepo('test/support/servers/vault.mjs');
const TESTS = '.mcp-inspector/tests';

function project(files = {}, args = []) {
  const vault = { command: process.execPath, args: [...args, VAULT], cwd: '${workspaceFolder}' };
  return tempFolder({
    '.vscode/mcp.json': JSON.stringify({ servers: { vault } }),
    '.env': 'VAULT_KEY=CANARY-from-env\nTENANT=acme-7731\n',
    ...files,
  });
}
const cli = (root, [command, ...args], env = {}) =>
  runCli([command, '--root', root, ...args], { env: { ...process.env, ...env } });
const read = (root, path) => readFileSync(join(root, path), 'utf8');
const testOf = (steps, more = {}) => JSON.stringify({ ...more, steps });

/** Neither in a file's name nor in its text. */
function assertClean(root, folder = '.mcp-inspector') {
  const files = readdirSync(join(root, folder), { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  assert.ok(files.length);
  for (const { parentPath, name } of files) assert.doesNotMatch(name + read(parentPath, name), /canary/i);
}

test('values of .env and of an --env-file are hidden by the rules for settings', async () => {
  const root = project({ '.env.example': 'OTHER_TOKEN=acme-7731' });
  assert.equal((await cli(root, ['call', 'settings'])).stdout, '[hidden] for acme-7731\n');
  const failed = await cli(root, ['call', 'settings', '--input', '{"fail":true}']);
  assert.match(failed.stdout + failed.stderr, /\[hidden\] for \[hidden\]/);
  assert.doesNotMatch(failed.stdout + failed.stderr, /CANARY-from-env/);

  const other = project({ 'conf/prod.vars': 'VAULT_KEY="CANARY in a file"' }, ['--env-file=conf/prod.vars']);
  assert.equal((await cli(other, ['call', 'settings'])).stdout, '[hidden] for acme-7731\n');
});

test('`tap` logs no value of .env', async () => {
  const root = project();
  const client = new Client({ name: 'agent', version: '1' });
  const args = [CLI, 'tap', '--root', root, '--config', join(root, '.vscode/mcp.json')];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  const { content } = await client.callTool({ name: 'settings' });
  await client.close();
  assert.equal(content[0].text, 'CANARY-from-env for acme-7731');
  const folder = join(root, '.mcp-inspector/traffic');
  const log = readdirSync(folder)
    .map((name) => read(folder, name))
    .join('');
  assert.match(log, /\[hidden\] for acme-7731/);
  assert.doesNotMatch(log, /CANARY-from-env/);
});

test('a snapshot holds no secret, and `check` then finds no change', async () => {
  const root = project();
  assert.match((await cli(root, ['check', '--update'])).stdout, /Wrote/);
  assertClean(root);
  assert.match(read(root, '.mcp-inspector/definitions/vault.json'), /"default": "\[hidden\]"/);
  const { findings } = JSON.parse((await cli(root, ['check', '--json'])).stdout);
  assert.deepEqual(
    findings.filter(({ level }) => ['change', 'breaking'].includes(level)),
    [],
  );
});

test('JUnit holds no secret of a test, its name, an output or a log', async () => {
  const wrong = { equals: 'other' };
  const input = { pad: 'x'.repeat(180), phrase: 'CANARY_typed!' };
  const root = project({
    [`${TESTS}/login-canary-typed.json`]: testOf([{ tool: 'login', input, expect: wrong }], {
      name: 'login CANARY_typed!',
    }),
    [`${TESTS}/rows.json`]: testOf([{ tool: 'customers', expect: { like: { rows: [] } } }]),
    [`${TESTS}/variable.json`]: testOf([{ tool: 'login', input: { user: '${env:MCP_TEST_USER}' }, expect: wrong }], {
      version: 2,
    }),
  });
  const { stdout } = await cli(root, ['test', '--junit', join(root, 'out/junit.xml')], { MCP_TEST_USER: 'Canary' });
  assert.match(stdout, /0 passed, 3 failed/);
  assert.doesNotMatch(stdout + read(root, 'out/junit.xml'), /Canary|CANARY_/);
  assertClean(root, 'out');
  assert.match(read(root, 'out/junit.xml'), /name="login \[hidden\]"[^]*<system-err>/);
});

test('`test --update` writes placeholders, and the tests then pass', async () => {
  const root = project({
    [`${TESTS}/a.json`]: testOf(
      [
        { tool: 'customers', expect: { like: { rows: [] } } },
        { tool: 'settings', expect: { like: 'old' } },
        { tool: 'login', input: { user: '${env:MCP_TEST_USER}' }, expect: { like: 'old' } },
      ],
      { version: 2 },
    ),
  });
  const env = { MCP_TEST_USER: 'Canary' };
  assert.match((await cli(root, ['test', '--update'], env)).stdout, /1 updated/);
  assertClean(root);
  assert.deepEqual(
    JSON.parse(read(root, `${TESTS}/a.json`)).steps.map(({ expect }) => expect.like),
    [{ rows: [{ name: 'Ada', billing: 'sk_live_<inline>' }] }, '<any> for acme-7731', 'Welcome, <any> (undefined)'],
  );
  assert.equal((await cli(root, ['test'], env)).code, 0);
});

test("an agent's test gets variables, which it is told of, and runs once they are set", async (t) => {
  const root = project();
  const agent = await connectAgent(t, root);
  const steps = [
    {
      tool: 'login',
      input: { phrase: 'CANARY phrase', pin: 4711, note: 'CANARY-from-env' },
      expect: { equals: 'Welcome, CANARY phrase / 4711 / CANARY-from-env (number)' },
    },
    {
      tool: 'unlock',
      answers: [{ action: 'accept', content: { word: 'CANARY phrase', pin: 4711 } }],
      expect: { contains: 'a number' },
    },
  ];
  const { id, notes } = await askAgent(agent, 'save_test', { name: 'Login with CANARY phrase', test: { steps } });
  assert.equal(id, 'login-with-hidden');
  assert.match(notes.join(' '), /Set MCP_TEST_PHRASE.*Set MCP_TEST_PIN.*Set MCP_TEST_NOTE/);

  const unset = await askAgent(agent, 'run_test', { testId: id });
  assert.match(unset.message, /^MCP_TEST_PHRASE, MCP_TEST_PIN, MCP_TEST_NOTE are not set, so nothing was called/);
  appendFileSync(join(root, '.env'), 'MCP_TEST_PHRASE="CANARY phrase"\nMCP_TEST_PIN=4711\nMCP_TEST_NOTE=x\n');
  const run = await askAgent(agent, 'run_test', { testId: id });
  assert.equal(run.status, 'passed', run.message);
  assert.deepEqual(run.steps[0].input, { phrase: '[hidden]', pin: '[hidden]', note: '[hidden]' });
  assertClean(root, TESTS);
});

test('the panel saves, edits and runs a test without its secrets', async (t) => {
  const root = project();
  const { url } = await startOpen(t, root, ['--config', join(root, '.vscode/mcp.json')]);
  const page = await visit(await newProfile(t), url);
  await pickTool(page, 'login');
  const row = await execute(page, { phrase: 'CANARY-marked', password: 'CANARY-typed', note: 'CANARY-from-env' });
  await row.locator('.toggle').click();
  await button(page, 'Save as test').first().click();
  await page.getByText('Set MCP_TEST_PASSWORD to that secret').waitFor();
  await page.getByText('Saved as .mcp-inspector/tests/login.json').waitFor();
  assertClean(root, TESTS);

  await showView(page, 'Tests');
  await page.getByRole('button', { name: /^login.*unproven/ }).click();
  await button(page, 'Edit').click();
  await page.getByRole('textbox', { name: 'Test file' }).waitFor();
  const file = page.locator('mcpi-test-editor');
  const edited = (await file.evaluate(({ value }) => value)).replace('${env:MCP_TEST_PHRASE}', 'CANARY-edited');
  await typeJson(page, 'Test file', edited);
  await button(page, 'Save test').click();
  await page.getByRole('tabpanel', { name: 'Tests' }).getByText('Set MCP_TEST_PHRASE to that secret').waitFor();
  assertClean(root, TESTS);

  appendFileSync(
    join(root, '.env'),
    ['PHRASE', 'PASSWORD', 'NOTE'].map((it) => `MCP_TEST_${it}=CANARY-${it}\n`).join(''),
  );
  await button(page, 'Run all').click();
  await page.getByText('1 passed, 0 failed.').waitFor();
});

test("`open` keeps its token off the browser's command line", { skip: process.platform !== 'linux' }, async (t) => {
  const root = project({ browser: '#!/bin/sh\nprintf %s "$*" > "$0.args"\n' });
  const browser = join(root, 'browser');
  chmodSync(browser, 0o755);
  writeFileSync(`${browser}.args`, '');
  const env = { PATH: process.env.PATH, HOME: root, BROWSER: browser };
  const { url, stop } = await startServing(t, process.execPath, [CLI, 'open', '--root', root], { env });
  const file = await eventually(() => read(root, 'browser.args') || assert.fail('No browser was opened'));
  assert.ok(!file.includes(new URL(url).hash.slice('#token='.length)));
  assert.equal(statSync(file).mode & 0o777, 0o600);
  const page = await visit(await newProfile(t), pathToFileURL(file).href);
  await page.getByText('Synced').waitFor();
  await page.close();
  await stop();
  assert.ok(!existsSync(file));
});
