// node raw-stdio.mjs [OPTIONS]: the raw server on stdio. OPTIONS is JSON: those of `rawReplies`, and
// `noise` (lines to print first) and `probe`: 'exit', or 'exit-later' to exit on the line after the probe.
// The tool `exit` ends the process, `flood` sends a line with no end, and `process` describes the process.
import { createInterface } from 'node:readline';
import { rawReplies } from './raw.mjs';

const options = JSON.parse(process.argv[2] ?? '{}');
for (const line of options.noise ?? []) console.log(line);

function flood() {
  process.stdout.write('x'.repeat(1_000_000), flood);
}

let isBroken = false;
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const isProbe = method === 'server/discover';
  if (isBroken || (isProbe && options.probe === 'exit')) process.exit(1);
  if (isProbe && options.probe === 'exit-later') isBroken = true;
  else if (params?.name === 'exit') process.stderr.write(`${params.arguments.lastWords}\n`, () => process.exit(3));
  else if (params?.name === 'flood') flood();
  else if (params?.name === 'process') {
    const text = JSON.stringify({ pid: process.pid, args: process.argv.slice(3) });
    console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } }));
  } else for (const text of rawReplies(line, options)) console.log(text);
}
