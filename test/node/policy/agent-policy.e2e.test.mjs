import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { askAgent, connectAgent, runCli } from '../../support/cli.mjs';
import { POLICY, shopEntry, shopFlag, shopProject } from '../../support/shop-project.mjs';

const refusal = (promise) =>
  promise.then(
    (answer) => assert.fail(`It was not refused: ${JSON.stringify(answer)}`),
    ({ message }) => message,
  );
const RUN_DIR_DB = { DB: '${MCP_INSPECTOR_RUN_DIR}/rows.json' };

test('the agent is refused what may be destructive, and the quoted entry lifts that at once', async (t) => {
  const project = shopProject({ flags: [shopFlag('shop', 'clean')] });
  const agent = await connectAgent(t, project.root);
  const steps = [{ tool: 'list' }];
  for (const [tool, input] of [
    ['call_tool', { tool: 'delete_all' }],
    ['rerun_record', { id: 'shop-clean' }],
    ['run_test', { test: { steps, cleanup: [{ tool: 'clean' }] } }],
  ])
    assert.match(await refusal(askAgent(agent, tool, input)), /^Refused, and nothing was called/);
  assert.deepEqual(project.journal(), []);
  await askAgent(agent, 'call_tool', { tool: 'add' });

  const select = { tool: 'sql', input: { sql: 'select 1' } };
  const [narrow, , allow] = (await refusal(askAgent(agent, 'call_tool', select))).match(/\{.*\}$/gm);
  project.write(POLICY, narrow);
  await askAgent(agent, 'call_tool', select);
  await refusal(askAgent(agent, 'call_tool', { tool: 'sql', input: { sql: 'drop table t' } }));
  // What a reference will bring is not known when the test is judged.
  const fed = [
    { tool: 'list', as: 'a' },
    { tool: 'sql', input: { sql: 'select 1${a.content[0].text}' } },
  ];
  await refusal(askAgent(agent, 'run_test', { test: { steps: fed } }));

  project.write(POLICY, allow.replace(']}', '],\n"x": 1}'));
  assert.match(await refusal(askAgent(agent, 'call_tool', select)), /policy\.json allows nothing.*x is not a known/);
  assert.deepEqual(project.journal(), ['shop add', 'shop sql']);

  const trusted = await connectAgent(t, project.root, ['--allow-destructive']);
  await askAgent(trusted, 'call_tool', { tool: 'delete_all' });
  assert.equal(project.journal().at(-1), 'shop delete_all');
});

test('save_test refuses what run_test refuses, also in a cleanup or a nested test', async (t) => {
  const project = shopProject({ files: { '.mcp-inspector/tests/reset.json': { steps: [{ tool: 'delete_all' }] } } });
  const agent = await connectAgent(t, project.root);
  const steps = [{ tool: 'list' }];
  const save = (test) => askAgent(agent, 'save_test', { name: 'mine', test });
  for (const test of [
    { steps, cleanup: [{ tool: 'clean' }] },
    { steps: [{ run_test: 'reset' }] },
    { steps: [{ tool: 'not_written_yet' }] },
    { server: 'prod', steps: [{ tool: 'add' }] },
  ])
    assert.match(await refusal(save(test)), /the test was not saved/i);
  assert.equal(project.read('.mcp-inspector/tests/mine.json'), undefined);

  assert.deepEqual(project.journal(), []);

  // Without its server's name it would run on whichever server is left.
  project.write(POLICY, { scratch: { shop: {} } });
  await save({ steps, cleanup: [{ tool: 'clean' }] });
  assert.equal(JSON.parse(project.read('.mcp-inspector/tests/mine.json')).server, 'shop');
});

const prod = shopEntry('prod');
const lostComma = JSON.stringify({ servers: { scratch: shopEntry('scratch') } }).replace(',', ' ');
const ACCIDENTS = {
  'has a syntax error': [{ servers: { scratch: shopEntry('scratch', {}, 'broken.mjs'), prod } }, /SyntaxError/],
  'is in a config that lost a comma': [{ servers: { prod }, files: { '.vscode/mcp.json': lostComma } }, /a comma/],
  'is in a config that lost a comma, while the next gives its name to other data': [
    { servers: { scratch: prod, prod }, files: { '.vscode/mcp.json': lostComma } },
    /a comma/,
  ],
  'has a faulty entry': [{ servers: { scratch: { args: [] }, prod } }, /Cannot read \.mcp\.json/],
};

for (const [accident, [{ servers, files }, cause]] of Object.entries(ACCIDENTS)) {
  test(`nothing goes to another server while the meant one ${accident}`, async (t) => {
    const tests = {
      '.mcp-inspector/tests/named.json': { server: 'scratch', steps: [{ tool: 'delete_all' }] },
      '.mcp-inspector/tests/unnamed.json': { steps: [{ tool: 'delete_all' }] },
      '.mcp-inspector/tests/reading.json': { server: 'scratch', steps: [{ tool: 'list' }] },
    };
    const flags = [shopFlag('scratch', 'delete_all'), shopFlag('scratch', 'list')];
    const project = shopProject({ servers, flags, files: { ...files, ...tests } });
    const agent = await connectAgent(t, project.root, ['--allow-destructive']);
    for (const [tool, input] of [
      ['call_tool', { tool: 'delete_all' }],
      ['call_tool', { tool: 'delete_all', server: 'scratch' }],
      ['rerun_record', { id: 'scratch-delete_all' }],
      ['rerun_record', { id: 'scratch-list' }],
    ])
      assert.match(await refusal(askAgent(agent, tool, input)), cause);
    const { code, stdout } = await runCli(['test'], { cwd: project.root });
    assert.deepEqual([code, /0 passed, 0 failed, 3 errors/.test(stdout)], [1, true], stdout);
    assert.match(stdout, cause);
    assert.equal((await runCli(['call', 'delete_all'], { cwd: project.root })).code, 1);
    assert.deepEqual(project.journal(), []);
  });
}

test('for an absent server another stands in only to read, unless the command line names it', async (t) => {
  const files = { '.mcp-inspector/tests/wipe.json': { server: 'scratch', steps: [{ tool: 'add' }] } };
  const project = shopProject({
    servers: { prod },
    flags: ['add', 'list'].map((it) => shopFlag('scratch', it)),
    files,
  });
  const agent = await connectAgent(t, project.root, ['--allow-destructive']);
  const cause = /no server "scratch"\. "prod" does not stand in for it, since add may write/;
  assert.match(await refusal(askAgent(agent, 'rerun_record', { id: 'scratch-add' })), cause);
  for (const args of [[], ['--config', '.mcp.json']])
    assert.match((await runCli(['test', ...args], { cwd: project.root })).stdout, cause);
  assert.match((await askAgent(agent, 'rerun_record', { id: 'scratch-list' })).note, /stands in/);
  assert.equal((await runCli(['test', '--', 'node', 'server.mjs'], { cwd: project.root })).code, 0);
  assert.deepEqual(project.journal(), ['prod list', 'bare add']);
});

test('every process of a scratch server starts from its own copy of the fixture', async (t) => {
  const files = { 'data/real.json': ['kept'], 'fixtures/shop/.keep': '' };
  const policy = { scratch: { shop: { fixture: 'fixtures/shop' } } };
  const project = shopProject({
    servers: { shop: shopEntry('shop', RUN_DIR_DB) },
    files: { ...files, [POLICY]: policy },
  });
  symlinkSync(join(project.root, 'data/real.json'), join(project.root, 'fixtures/shop/rows.json'));
  const agent = await connectAgent(t, project.root);
  assert.equal((await askAgent(agent, 'call_tool', { tool: 'delete_all' })).output, '[]');
  assert.equal((await askAgent(agent, 'call_tool', { tool: 'add', restart: true })).output, '["kept","new"]');
  assert.equal(project.read('data/real.json'), '["kept"]');

  for (const [text, cause] of [
    [JSON.stringify(policy).replace('/shop', '/gone'), /The fixture "fixtures\/gone".* is not in the project/],
    [JSON.stringify(policy).slice(0, -1), /may need a fixture.*line 1/],
  ]) {
    project.write(POLICY, text);
    assert.match(await refusal(askAgent(agent, 'call_tool', { tool: 'list' })), cause);
  }
});

test("a command that lacks its config entry's variables is no scratch server under that name", async (t) => {
  const files = { [POLICY]: { scratch: { shop: {} } } };
  // It takes the entry's key in the first project. In the second it matches two, and reports the name itself.
  for (const others of [{}, { prod }]) {
    const project = shopProject({ servers: { shop: shopEntry('shop', RUN_DIR_DB), ...others }, files });
    const agent = await connectAgent(t, project.root, ['--', process.execPath, join(project.root, 'server.mjs')]);
    assert.match(await refusal(askAgent(agent, 'call_tool', { tool: 'delete_all' })), /"scratch" entry counts only/);
    assert.deepEqual(project.journal(), []);
  }
});

test('a refusal quotes no secret', async (t) => {
  const { root } = shopProject({ files: { '.env': 'SHOP_TOKEN=k-7f3a9c1d2e' } });
  const agent = await connectAgent(t, root);
  const input = { sql: 'select k-7f3a9c1d2e', password: 'hunter2-typed' };
  const { content } = await agent.callTool({ name: 'call_tool', arguments: { tool: 'sql', input } });
  assert.match(content[0].text, /"input":{"sql":"select <any>","password":"<any>"}/);
});
