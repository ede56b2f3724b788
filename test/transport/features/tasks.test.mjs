import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { eventually, EVERYTHING } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';

test('a tool that requires a task gives progress, asks its question, returns its result, and can be cancelled', async (t) => {
  const onRequest = async ({ method }) =>
    method === 'roots/list' ? { roots: [] } : { action: 'accept', content: { interpretation: 'snake' } };
  const hosted = hostServer({ command: process.execPath, args: [EVERYTHING] });
  const { connection, traffic } = await connect(t, { hosted }, { onRequest });
  const tool = await eventually(async () => {
    const listed = (await connection.list('tools')).items.find(({ name }) => name === 'simulate-research-query');
    assert.equal(listed.execution.taskSupport, 'required');
    return listed;
  });

  const stages = [];
  const onProgress = ({ message }) => stages.push(message);
  const outcome = await connection.callTool(tool, { topic: 'python', ambiguous: true }, { onProgress });
  assert.match(textOf(outcome), /Research Report: python \(snake\)/);
  assert.ok(stages.length > 0);

  const aborter = new AbortController();
  const options = { signal: aborter.signal, onProgress: () => aborter.abort() };
  assert.equal((await connection.callTool(tool, { topic: 'otters' }, options)).status, 'cancelled');
  await eventually(() => assert.ok(traffic.some(({ message }) => message?.result?.status === 'cancelled')));
});
