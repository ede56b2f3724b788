import { Client } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { declaresTasksExtension, InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { usualTaskChoice } from '../../../src/model/servers/task-support.ts';
import { eventually } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { serveHttp } from '../../support/servers/http.mjs';
import { JSON_TYPE, serveQuirk } from '../../support/servers/quirky.mjs';
import { tapTransport } from '../../support/tap.mjs';

const say = (text) => ({ content: [{ type: 'text', text }] });
const SURE = {
  method: 'elicitation/create',
  params: {
    mode: 'form',
    message: 'Sure?',
    requestedSchema: { type: 'object', properties: { why: { type: 'string' } } },
  },
};

/** An SDK server on 2026-07-28, whose tool `bake` hands `work` a task if the call allows one. */
function serveTasks(t, work, options) {
  const store = new InMemoryTaskStore();
  const handler = createMcpHandler(() => {
    const tasks = new TasksExtension(store, { defaultPollIntervalMs: 50 });
    const server = new McpServer({ name: 'oven', version: '1' }, { extensions: [tasks] });
    server.registerTool('bake', {}, async (context) => {
      if (!declaresTasksExtension(context)) return say('at once');
      const task = await tasks.create(context);
      // A cancelled task rejects its open question.
      Promise.resolve(work(store.handle(task.taskId))).catch(() => {});
      return task;
    });
    return server;
  });
  t.after(() => (store.close(), handler.close()));
  return serveHttp(t, toNodeHandler(handler), options);
}

describe('a task on 2026-07-28', { concurrency: 3 }, () => {
  test('reports its status, asks its question once, and ends with its result', async (t) => {
    const stages = [];
    const { url } = await serveTasks(t, async (task) => {
      await task.status('Kneading');
      await eventually(() => assert.ok(stages.includes('Kneading')));
      const { sure } = await task.requireInput({ sure: SURE });
      await task.complete(say(sure.content.why));
    });
    const onRequest = t.mock.fn(() => sleep(700, { action: 'accept', content: { why: 'hungry' } }));
    const { call } = await connect(t, { url }, { onRequest });
    assert.equal(textOf(await call('bake', {}, { onProgress: ({ message }) => stages.push(message) })), 'hungry');
    assert.equal(onRequest.mock.callCount(), 1);
  });

  test('is left out when the user says so', async (t) => {
    const { call, connection } = await connect(t, { url: (await serveTasks(t, assert.fail)).url });
    assert.equal(usualTaskChoice({ name: 'bake' }, connection.info.capabilities), true);
    assert.equal(textOf(await call('bake', {}, { asTask: false })), 'at once');
  });

  test('is cancelled on the server, and its question closes', async (t) => {
    let cancelled;
    const { url } = await serveTasks(
      t,
      (task) => ((cancelled = once(task.signal, 'abort')), task.requireInput({ sure: SURE })),
    );
    const stop = new AbortController();
    let question;
    const onRequest = (asked) => new Promise(() => ((question = asked), stop.abort()));
    const { call } = await connect(t, { url }, { onRequest });
    assert.equal((await call('bake', {}, { signal: stop.signal })).status, 'cancelled');
    await cancelled;
    assert.ok(question.signal.aborted);
  });

  test('gives its error, or its failed result', async (t) => {
    const endings = [
      (task) => task.fail({ code: -32603, message: 'Burnt' }),
      (task) => task.complete({ ...say('Raw'), isError: true }),
    ];
    const { call } = await connect(t, { url: (await serveTasks(t, (task) => endings.shift()(task))).url });
    const { failure, error } = await call('bake');
    assert.deepEqual([failure, error.code, error.message], ['protocol-error', -32603, 'Burnt']);
    assert.equal((await call('bake')).failure, 'tool-error');
  });

  test('is asked for again after a 504 and a cut connection, and is not cancelled', async (t) => {
    const faults = [(response) => response.writeHead(504).end(), (response) => response.destroy()];
    const guard = ({ headers }, response) => headers['mcp-method'] === 'tasks/get' && faults.shift()?.(response);
    const { url, requests } = await serveTasks(t, (task) => task.complete(say('baked')), { guard });
    const { call, losses } = await connect(t, { url });
    assert.deepEqual([textOf(await call('bake')), faults, losses], ['baked', [], []]);
    assert.ok(!requests.some(({ headers }) => headers['mcp-method'] === 'tasks/cancel'));
  });

  test("passes the tap for the SDK's client, and is logged with its result", async (t) => {
    const transport = tapTransport(t, { url: (await serveTasks(t, (task) => task.complete(say('baked')))).url });
    const tasks = new TasksClientExtension();
    await new Client(
      { name: 'agent', version: '1' },
      { extensions: [tasks], versionNegotiation: { mode: 'auto' } },
    ).connect(transport);
    await tasks.waitFor((await tasks.callTool({ name: 'bake' })).task.taskId);
    assert.deepEqual((await transport.calls()).map(textOf), ['baked']);
  });
});

test('on 2025-11-25 an optional task is made only when asked for, and outlives a 504', async (t) => {
  const capabilities = { tools: {}, tasks: { requests: { tools: { call: {} } } } };
  function first({ message: { id, method, params }, response }) {
    if (method === 'tasks/result' && count(method) === 1) return response.writeHead(504).end();
    const task = { taskId: 't', status: 'working' };
    const result = params?.task ? { task } : { 'tasks/get': task, 'tasks/result': say('later') }[method];
    return result && response.writeHead(200, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  }
  const { url, count } = await serveQuirk(t, { capabilities, first });
  const { connection } = await connect(t, { url });
  const tool = { name: 'echo', execution: { taskSupport: 'optional' } };
  assert.deepEqual(
    [tool, { name: 'other' }].map((one) => usualTaskChoice(one, capabilities)),
    [false, undefined],
  );
  assert.equal(textOf(await connection.callTool(tool, { text: 'now' })), 'now');
  assert.equal(textOf(await connection.callTool(tool, {}, { asTask: true })), 'later');
  assert.deepEqual(['tasks/result', 'tasks/cancel'].map(count), [2, 0]);
});
