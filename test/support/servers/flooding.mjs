// A stdio server whose tool "flood" writes one kind of chatter as fast as it is read, and answers after `ms`.
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
const PADDING = 'x'.repeat(100);

async function flood({ arguments: { kind, ms }, _meta }) {
  const chunk = {
    stderr: `${PADDING}\n`,
    logs: line({ method: 'notifications/message', params: { level: 'info', data: PADDING } }),
    progress: line({ method: 'notifications/progress', params: { progressToken: _meta?.progressToken, progress: 1 } }),
    list_changed: line({ method: 'notifications/tools/list_changed' }),
  }[kind].repeat(500);
  const pipe = kind === 'stderr' ? process.stderr : process.stdout;
  for (const end = Date.now() + ms; Date.now() < end; await new Promise(setImmediate)) {
    if (!pipe.write(chunk)) await once(pipe, 'drain');
  }
  return { content: [{ type: 'text', text: 'done' }] };
}

const METHODS = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: { listChanged: true }, logging: {} },
    serverInfo: { name: 'flooding', version: '1' },
  }),
  'logging/setLevel': () => ({}),
  'tools/list': () => ({ tools: [{ name: 'flood', inputSchema: { type: 'object' } }] }),
  'tools/call': flood,
};

createInterface(process.stdin).on('line', async (text) => {
  const { id, method, params } = JSON.parse(text);
  if (id === undefined) return;
  const result = await METHODS[method]?.(params);
  process.stdout.write(line(result ? { id, result } : { id, error: { code: -32601, message: 'Method not found' } }));
});
