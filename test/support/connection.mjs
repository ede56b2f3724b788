import { Connection } from '../../src/transport/connection/connection.ts';
import { inRepo } from './cli.mjs';
import { judgeInVm } from '../../src/node/run-in-vm.ts';

/** The config of a fixture server on stdio: `stdio.mjs` or `raw-stdio.mjs`. */
export const stdioConfig = (script, ...args) => ({
  command: process.execPath,
  args: [inRepo(`test/support/servers/${script}`), ...args],
});

/** Opens a connection for the length of a test, and collects what its hooks are told. */
export async function connect(t, target, hooks = {}) {
  const seen = { traffic: [], notifications: [], losses: [] };
  const connection = await Connection.open(target, {
    judgeOutput: judgeInVm,
    onTraffic: (entry) => seen.traffic.push(entry),
    onNotification: (method, params) => seen.notifications.push({ method, params }),
    onLost: (reason) => seen.losses.push(reason),
    ...hooks,
  });
  t.after(() => connection.close());
  const call = (name, args = {}, options = {}) => connection.callTool({ name }, args, options);
  return { connection, call, ...seen };
}

/** The first text block of a completed call. */
export function textOf({ status, error, result }) {
  if (status !== 'completed') throw new Error(`The call is ${status}: ${error?.message ?? JSON.stringify(result)}`);
  return result.content[0].text;
}

/** The first line that a hosted process prints. */
export const firstLine = (hosted) =>
  new Promise((resolve) => hosted.open((frame) => frame.type === 'started' || resolve(frame.line)));
