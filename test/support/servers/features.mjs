import { setTimeout as sleep } from 'node:timers/promises';

export const text = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
});

export const NOTE = 'note://one';
export const CAPABILITIES = { tools: { listChanged: true }, resources: { subscribe: true }, logging: {} };

const NAME_FORM = { type: 'object', properties: { name: { type: 'string' } } };
export const QUESTIONS = {
  form: { method: 'elicitation/create', params: { mode: 'form', message: 'Your name?', requestedSchema: NAME_FORM } },
  url: {
    method: 'elicitation/create',
    params: { mode: 'url', message: 'Pay here', url: 'http://127.0.0.1/pay', elicitationId: 'pay-1' },
  },
  sampling: {
    method: 'sampling/createMessage',
    params: { maxTokens: 5, messages: [{ role: 'user', content: { type: 'text', text: 'Hello?' } }] },
  },
  roots: { method: 'roots/list' },
};

/**
 * What the fixture servers of both SDK lines offer. Each tool gets its arguments, and a context of
 * `{ signal, notify, log, ask, progressToken, toolsChanged, resourceUpdated }` that the line supplies.
 */
export function createFeatures() {
  const waits = { started: 0, cancelled: 0 };
  const tools = {
    echo: (args) => text(args),
    zoned: (args) => text(args),
    async slow({ steps, everyMs }, { notify, progressToken }) {
      for (let progress = 1; progress <= steps; progress++) {
        await sleep(everyMs);
        await notify({ method: 'notifications/progress', params: { progressToken, progress, total: steps } });
      }
      return text('done');
    },
    async wait(_args, { signal }) {
      waits.started++;
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
      waits.cancelled++;
      return text('cancelled');
    },
    waits: () => text(waits),
    ask: ({ kind }, { ask }) => ask(QUESTIONS[kind]),
    async log(_args, { log }) {
      await log('debug', 'a log line');
      return text('logged');
    },
    async add_tool(_args, { toolsChanged }) {
      tools.added = () => text('new');
      await toolsChanged();
      return text('added');
    },
    async touch(_args, { resourceUpdated }) {
      await resourceUpdated(NOTE);
      return text('touched');
    },
  };
  const properties = (name) => (name === 'zoned' ? { zone: { type: 'string', 'x-mcp-header': 'Zone' } } : {});
  return {
    listTools: () => ({
      tools: Object.keys(tools).map((name) => ({
        name,
        inputSchema: { type: 'object', properties: properties(name) },
      })),
    }),
    listResources: () => ({ resources: [{ uri: NOTE, name: 'note' }] }),
    readResource: () => ({ contents: [{ uri: NOTE, text: 'A note' }] }),
    callTool: ({ name, arguments: args }, context) => tools[name](args, context),
  };
}
