import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runCli, startOpen, tempFolder } from '../support/cli.mjs';
import { button, newProfile, pickTool, typeArguments, visit } from '../support/page.mjs';
import { serveAuthorization } from '../support/servers/oauth.mjs';
import { JSON_TYPE, serveQuirk } from '../support/servers/quirky.mjs';

const TASKS = 'io.modelcontextprotocol/tasks';
const PAY = { method: 'elicitation/create', params: { mode: 'url', message: 'Pay', url: 'http://127.0.0.1/pay' } };

test('a task shows its status, a page visit waits for Continue, and a stopped server shows as failed', async (t) => {
  const task = { taskId: 't', status: 'working', statusMessage: 'Kneading', pollIntervalMs: 250 };
  function first({ message: { id, method, params }, response }) {
    const allowsTask = params?._meta['io.modelcontextprotocol/clientCapabilities'].extensions?.[TASKS];
    const asks = !params?.inputResponses && { resultType: 'input_required', inputRequests: { PAY } };
    const results = {
      'tools/call': allowsTask ? { resultType: 'task', ...task } : asks,
      'tasks/get': { resultType: 'complete', ...task },
    };
    const result = results[method];
    return result && response.writeHead(200, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  }
  const capabilities = { tools: {}, extensions: { [TASKS]: {} } };
  const server = await serveQuirk(t, { revision: '2026-07-28', capabilities, first });
  const page = await visit(await newProfile(t), (await startOpen(t, tempFolder(), ['--port', '0', server.url])).url);
  const outcome = page.getByRole('group', { name: 'Outcome' });
  await pickTool(page, 'echo');
  await typeArguments(page, '{"text":"paid"}');
  await button(page, 'Execute').click();
  await outcome.getByText('Kneading').waitFor();
  Object.assign(task, { status: 'completed', result: { content: [{ type: 'text', text: 'baked' }] } });
  await outcome.getByText('baked').waitFor();

  await page.getByRole('checkbox', { name: 'As a task' }).uncheck();
  await button(page, 'Execute').click();
  await button(page, 'Continue').click();
  await outcome.getByText('paid', { exact: true }).waitFor();

  server.close();
  await button(page, 'Execute').click();
  await page.getByRole('alert').getByText('Check that it is running').first().waitFor();
});

test('call signs in with client credentials, and shows no secret', async (t) => {
  const knowsClient = (_form, headers) => headers.authorization === `Basic ${btoa('ci:CANARY-42')}`;
  const { url } = await serveQuirk(t, {}, { guard: (await serveAuthorization(t, { knowsClient })).guard });
  const shop = { url, oauth: { clientId: 'ci', clientSecret: '${SHOP_SECRET}' } };
  const root = tempFolder({ '.mcp.json': JSON.stringify({ mcpServers: { shop } }) });
  const env = { ...process.env, SHOP_SECRET: 'CANARY-42' };
  const { code, stdout } = await runCli(['call', 'echo', '--root', root, '--input', '{"text":"hi CANARY-42"}'], {
    env,
  });
  assert.deepEqual([code, stdout], [0, 'hi [hidden]\n']);
});
