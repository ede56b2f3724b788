import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { serveRecords } from 'mcp-inspector-elements/records';
import { askAgent, connectAgent, runCli, tempFolder } from '../../support/cli.mjs';

const TOKEN = 'open-sesame-7731';
const HEADER = ['--records-header', `Authorization: Bearer ${TOKEN}`];

async function serve(t, listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/records`;
}

function team() {
  const call = (n) => ({
    id: `c${n}`,
    toolName: 'sum',
    startedAt: new Date(1e12 + n).toISOString(),
    meta: { card: 'private' },
    review: { rating: n ? 'bad' : 'good', comment: `No ${n}`, author: 'ann', rank: n === 2 ? 'a0' : null },
    proposal: proposals.get(`c${n}`),
  });
  const proposals = new Map();
  const handle = serveRecords({
    listCalls: async ({ cursor }) => (cursor ? { calls: [call(1)] } : { calls: [call(2)], nextCursor: 'next' }),
    getCall: async (id) =>
      /^c[012]$/.test(id) ? { ...call(Number(id[1])), result: { content: [{ type: 'text', text: id }] } } : null,
    saveProposal: async (id, proposal) => void proposals.set(id, proposal),
  });
  const listener = async (request, response) => {
    const { method, headers, url } = request;
    if (headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    const body = method === 'POST' ? await buffer(request) : undefined;
    const answer = await handle(new Request(new URL(url, 'http://localhost'), { method, headers, body }));
    response.writeHead(answer.status).end(await answer.text());
  };
  return { handle, listener, proposals };
}

test("an agent reads a team's flags in order, with their authors, and its proposal goes back", async (t) => {
  const { listener, proposals } = team();
  const url = await serve(t, listener);
  const agent = await connectAgent(t, tempFolder(), ['--records', url, ...HEADER]);
  const { records } = await askAgent(agent, 'inspector_records');
  assert.deepEqual(
    records.map(({ id, priority, author, output }) => [id, priority, author, output]),
    [
      ['c2', 1, 'ann', 'c2'],
      ['c1', 2, 'ann', 'c1'],
    ],
  );
  assert.deepEqual(await askAgent(agent, 'propose_fix', { id: 'c1', note: 'Fixed' }), { ok: true });
  assert.equal(proposals.get('c1').note, 'Fixed');
  await assert.rejects(
    askAgent(agent, 'propose_fix', { id: 'c0', note: 'Fixed' }),
    /HTTP 409. That call is not flagged/,
  );
  const { stdout } = await runCli(['records', '--root', tempFolder(), '--file', url, ...HEADER]);
  assert.equal(JSON.parse(stdout).records[1].proposal.note, 'Fixed');
});

test('serveRecords keeps `meta` to the host, and refuses a form and a faulty proposal', async () => {
  const { handle, proposals } = team();
  assert.doesNotMatch(await (await handle(new Request('http://localhost/'))).text(), /private/);
  const post = async (type, body) =>
    (await handle(new Request('http://localhost/', { method: 'POST', headers: { 'content-type': type }, body })))
      .status;
  assert.equal(await post('text/plain', '{"id":"c1","note":"x"}'), 415);
  for (const body of ['{', '{"id":"c1"}', '{"id":"c1","note":" "}'])
    assert.equal(await post('application/json', body), 400);
  assert.equal(await post('application/json', '{"id":"c9","note":"x"}'), 404);
  assert.equal(proposals.size, 0);
});

for (const [fault, answer, said] of [
  ['is down', (response) => response.destroy(), /Cannot read the team's flags from http/],
  ['shows a login page', (response) => response.end('<!doctype html><form>'), /a web page, perhaps a login page/],
  ['redirects', (response) => response.writeHead(302, { location: '/login' }).end(), /redirects \(HTTP 302\)/],
  [
    'quotes the header',
    (response) => response.writeHead(403).end(`Bad token ${TOKEN}`),
    /HTTP 403. Bad token \[hidden\]/,
  ],
  ['answers with nothing', (response) => response.end(), /not a JSON object/],
  ['answers with other JSON', (response) => response.end('{"calls":[]}'), /version must be/],
]) {
  test(`a backend that ${fault} gives an error, and no empty list`, async (t) => {
    const url = await serve(t, (_request, response) => answer(response));
    const { code, stdout, stderr } = await runCli(['records', '--root', tempFolder(), '--file', url, ...HEADER]);
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, said);
    assert.ok(!stderr.includes(TOKEN));
  });
}

test('a header without its quotes is not repeated', async () => {
  for (const command of [
    ['records', '--file'],
    ['agent', '--records'],
  ]) {
    const { code, stderr } = await runCli([...command, 'http://127.0.0.1/', '--records-header', 'X-Key:', TOKEN]);
    assert.deepEqual([code, stderr.includes(TOKEN)], [2, false]);
  }
});
