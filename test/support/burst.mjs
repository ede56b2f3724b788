import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { logFiles } from './traffic-logs.mjs';

export const callLine = (id, input = {}) =>
  `${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'fill', arguments: input } })}\n`;

/** Sends calls to a process, 16 in flight. Resolves with the number of replies, once all came or its output ends. */
export function burst({ stdin, stdout }, calls, { input, onReply } = {}) {
  let [sent, answered] = [0, 0];
  const send = () => sent < calls && stdin.write(callLine(sent++, input));
  for (let count = 0; count < 16; count++) send();
  return new Promise((resolve) => {
    createInterface({ input: stdout })
      .on('close', () => resolve(answered))
      .on('line', () => {
        onReply?.(answered + 1);
        if (++answered === calls) resolve(answered);
        send();
      });
  });
}

/** How many calls a project's logs show as completed, and their last line. A torn line counts for nothing. */
export async function tally(root) {
  let [completed, last] = [0, ''];
  for (const file of logFiles(root)) {
    for await (last of createInterface({ input: createReadStream(file) })) {
      if (/"status":"completed".*"durationMs":\d+.*\}$/.test(last)) completed++;
    }
  }
  return { completed, last };
}
