// A server that answers faster than any SDK, and so faster than a tap can log. Run as a file, it speaks stdio.
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const INSTANT_SERVER = fileURLToPath(import.meta.url);

/** The result has `size` characters. */
function replyTo(line) {
  const { id, params } = JSON.parse(line);
  const { size = 10 } = params.arguments;
  const result = { content: [{ type: 'text', text: 'x'.repeat(size) }] };
  return JSON.stringify({ jsonrpc: '2.0', id, result });
}

export async function answerOverHttp(incoming, response) {
  const reply = replyTo(await text(incoming));
  response.writeHead(200, { 'content-type': 'application/json' }).end(reply);
}

if (process.argv[1] === INSTANT_SERVER) {
  createInterface({ input: process.stdin }).on('line', (line) => process.stdout.write(`${replyTo(line)}\n`));
}
