import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askAgent, connectAgent, runCli } from '../../support/cli.mjs';
import { DESK, DESK_TEST, deskProject } from '../../support/desk-project.mjs';
import { serveQuirk } from '../../support/servers/quirky.mjs';

test('resources and prompts are listed and read from a shell', async () => {
  const { run } = deskProject();
  const [resources, read, gone, prompts, prompt] = await Promise.all([
    run('resources'),
    run('read', 'desk://hours', '--json'),
    run('read', 'desk://gone'),
    run('prompts'),
    run('prompt', 'triage', '--input', '{"ticket":7}'),
  ]);
  assert.match(resources.stdout, /^desk:\/\/hours +text\/plain +hours\ndesk:\/\/tickets\/\{id\} +ticket\n$/);
  assert.deepEqual(JSON.parse(read.stdout), { contents: [{ uri: 'desk://hours', text: '9 to 5' }] });
  assert.deepEqual([gone.code, /No such resource/.test(gone.stderr)], [1, true]);
  assert.deepEqual([prompts.stdout, prompt.stdout], ['triage  (ticket)\n', 'user: Triage 7\n']);
});

test('they are steps of a test, and parts of a snapshot', async () => {
  const { run } = deskProject({ files: { '.mcp-inspector/tests/desk.json': DESK_TEST } });
  const next = ['--name', 'desk', '--', process.execPath, DESK, 'next'];
  const [passed, failed] = await Promise.all([run('test'), run('test', ...next), run('check', '--update')]);
  assert.deepEqual([passed.code, failed.code], [0, 1]);
  assert.match(failed.stdout, /Step 3 \(prompts\/get\)/);
  assert.match((await run('check', ...next)).stdout, /breaking +resource desk:\/\/hours: It was removed/);
});

test('an agent reads them from the process that its calls went to', async (t) => {
  const agent = await connectAgent(t, deskProject().root);
  const { resources, prompts } = await askAgent(agent, 'list_tools');
  assert.deepEqual([resources, prompts], [['desk://tickets/{id}', 'desk://hours'], ['triage(ticket)']]);
  const id = (await askAgent(agent, 'call_tool', { tool: 'open_ticket', input: { title: 'Lamp' } })).output
    .split(' ')
    .at(-1);
  assert.equal((await askAgent(agent, 'read_resource', { uri: `desk://tickets/${id}` })).output, 'Lamp');
  assert.match((await askAgent(agent, 'get_prompt', { prompt: 'triage', input: { ticket: 'T' } })).output, /Triage T/);
});

test('a call carries its revision and its _meta, and ends at its timeout', async (t) => {
  const first = ({ message }) => message.params?.arguments?.text === 'hang';
  const { url, state, count } = await serveQuirk(t, { revision: '2025-06-18', first });
  const call = (...words) => runCli(['call', 'echo', '--protocol', '2025-06-18', ...words, url]);
  assert.equal((await call('--meta', '{"tenant":"a"}')).code, 0);
  const sent = (name) => state.messages.find(({ method }) => method === name).params;
  assert.deepEqual(
    [count('server/discover'), sent('initialize').protocolVersion, sent('tools/call')._meta.tenant],
    [0, '2025-06-18', 'a'],
  );
  assert.match((await call('--input', '{"text":"hang"}', '--timeout', '200')).stderr, /Timed out/);
  for (const revision of ['2025-03-26', '2026-07-28'])
    assert.match((await runCli(['tools', '--protocol', revision, url])).stderr, /The protocol is pinned to/);
  assert.equal((await runCli(['tools', '--protocol', '2025', url])).code, 2);
});
