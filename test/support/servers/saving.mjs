// A stdio server that counts its runs in state.txt, and needs a while to save it: at its stdin's end, or at the signal
// that its first argument names. It notes in journal.txt what it read at its start, and each call.
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { appendFileSync, copyFileSync, existsSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [signal] = process.argv.slice(2);
const state = readFileSync('state.txt', 'utf8');
const note = (line) => appendFileSync('journal.txt', `${line}\n`);

async function save() {
  writeFileSync('state.txt', '');
  await sleep(signal ? 800 : 150);
  // This throws if nobody holds the pipe any more, as a print does in Python.
  if (process.platform === 'linux') writeSync(2, 'Saving\n');
  const draft = join(process.env.MCP_INSPECTOR_RUN_DIR, 'draft.txt');
  writeFileSync(draft, String(Number(state) + 1));
  copyFileSync(draft, 'state.txt');
  process.exit();
}

setInterval(() => {}, 1000);
if (signal) process.once(signal, save);
else process.stdin.once('end', save);
writeFileSync('run.json', JSON.stringify({ pid: process.pid, folder: process.env.MCP_INSPECTOR_RUN_DIR }));
note(`read ${state}`);

const capabilities = { tasks: { requests: { tools: { call: {} } } } };
const server = new McpServer(
  { name: 'saving', version: '1.0.0' },
  { capabilities, taskStore: new InMemoryTaskStore() },
);
const annotations = { readOnlyHint: true };
server.registerTool('count', { description: 'Counts runs', annotations }, () => ({
  content: [{ type: 'text', text: state }],
}));
server.registerTool('hang', { description: 'Never answers', annotations }, () => new Promise(() => note('hang')));
async function write(name) {
  writeFileSync('data.txt', '');
  note(name);
  while (!existsSync('go.txt')) await sleep(20);
  writeFileSync('data.txt', 'whole');
  return { content: [] };
}
server.registerTool('write', { description: 'Leaves data.txt empty until go.txt exists' }, () => write('write'));
if (process.env.HAS_TASK) {
  const createTask = async ({ taskStore }) => {
    const task = await taskStore.createTask({ pollInterval: 100 });
    void write('job').then((result) => taskStore.storeTaskResult(task.taskId, 'completed', result));
    return { task };
  };
  server.experimental.tasks.registerToolTask('job', { description: 'Does the same in the background' }, { createTask });
}
server.registerTool('ask', { description: 'Asks a question' }, async () => {
  const asked = server.server.elicitInput({ message: 'Sure?', requestedSchema: { type: 'object', properties: {} } });
  await asked.catch(({ message }) => note(message));
  return { content: [] };
});
await server.connect(new StdioServerTransport());
