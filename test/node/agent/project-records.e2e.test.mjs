import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askAgent, connectAgent, runCli } from '../../support/cli.mjs';
import { POLICY, shopEntry, shopFlag, shopProject } from '../../support/shop-project.mjs';

test('a secret that was typed as an argument is hidden from the agent, and a rerun still sends it', async (t) => {
  const input = { sql: 'CANARY-dotenv CANARY-config' };
  const project = shopProject({
    servers: { shop: shopEntry('shop', { SHOP_SECRET: 'CANARY-config' }) },
    flags: [{ ...shopFlag('shop', 'sql', input), comment: 'It should take CANARY-dotenv' }],
    files: { '.env': 'SHOP_TOKEN=CANARY-dotenv', [POLICY]: { allow: [{ server: 'shop', tool: 'sql', input }] } },
  });
  project.write('server.mjs', project.read('server.mjs').replace('} }, () => {', '} }, ({ sql: name }) => {'));
  const agent = await connectAgent(t, project.root);
  const records = async (...args) => JSON.parse((await runCli(['records', ...args], { cwd: project.root })).stdout);
  for (const report of [
    await askAgent(agent, 'inspector_records'),
    await records('--no-body'),
    await records('--file', '.vscode/inspector-records.json'),
  ]) {
    assert.equal(report.records[0].input, '{"sql":"[hidden] [hidden]"}');
    assert.doesNotMatch(JSON.stringify(report), /CANARY/);
  }
  await askAgent(agent, 'rerun_record', { id: 'shop-sql' });
  assert.deepEqual(project.journal(), [`shop ${input.sql}`]);
});
