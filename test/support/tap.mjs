import { deserializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import { ServerHttp } from '../../src/node/http/server-http.ts';
import { HttpRelay } from '../../src/node/tap/http-relay.ts';
import { SessionLog } from '../../src/node/tap/session-log.ts';

/** The tap's log, with the last line of each call in `calls` in place of a file. */
export function tapLog(server = { command: 'server', args: [] }) {
  const byId = new Map();
  const writer = {
    add: (call, end) => byId.set(call.id, { ...call, ...end }),
    list() {},
    describe() {},
    flush() {},
    close() {},
  };
  const log = new SessionLog(writer, { server, startedAt: 0 });
  const step = (fields, bytes = Buffer.alloc(0)) =>
    log.take({ steps: [{ time: Date.now(), length: bytes.length, ...fields }], bytes });
  return {
    step,
    passed: (kind, text) => step({ kind }, Buffer.from(text)),
    calls: async () => (await step({ kind: 'tokens', tokens: [] }), [...byId.values()]),
  };
}

/** The tap's HTTP relay in this process, as a transport for an SDK client. It reads lines as strictly as stdio does. */
export function tapTransport(t, config, signInHost) {
  const log = tapLog(config);
  const warnings = [];
  const relay = new HttpRelay(new ServerHttp(config, signInHost), {
    label: config.url,
    warn: (text) => warnings.push(text),
    failed: (id, message, status) => log.step({ kind: 'failed', id, message, status }),
    toAgent(line) {
      log.passed('server', line);
      try {
        transport.onmessage(deserializeMessage(line));
      } catch (error) {
        transport.onerror?.(error);
      }
    },
  });
  const transport = {
    warnings,
    calls: log.calls,
    start: async () => {},
    close: async () => (await relay.close(), transport.onclose?.()),
    async send(message) {
      log.passed('client', `${JSON.stringify(message)}\n`);
      relay.fromAgent(JSON.stringify(message));
    },
  };
  t.after(() => relay.close());
  return transport;
}
