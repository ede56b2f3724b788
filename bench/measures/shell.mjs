import { spawnSync } from 'node:child_process';
import { CLI, EVERYTHING } from '../../test/support/cli.mjs';
import { inTurns, median, ms, NOISY } from '../support/figures.mjs';
import { inPeer, peerSetting } from '../support/peers.mjs';

const DIVISOR = 4;
const OFFICIAL = inPeer('@modelcontextprotocol/inspector', 'clients/launcher/build/index.js');

/** From the start of a process to its exit. Both programs and their servers run on the same Node. */
export async function measure({ scope, runs }) {
  const { node, ...options } = peerSetting(scope);
  const server = [node, EVERYTHING];
  const commands = [
    [CLI, 'call', 'echo', '--input', '{"message":"hello"}', '--', ...server],
    [OFFICIAL, '--cli', ...server, '--method', 'tools/call', '--tool-name', 'echo', '--tool-arg', 'message=hello'],
  ];
  const samples = await inTurns(runs * NOISY + 1, commands, (args) => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(node, args, { ...options, encoding: 'utf8', timeout: 60_000 });
    if (status !== 0 || !stdout.includes('Echo: hello')) throw new Error(`${args[0]} got no echo. ${stderr}`);
    return performance.now() - start;
  });
  // The first turn only warms the disk's cache.
  const [ours, official] = samples.map((times) => median(times.slice(1)));
  return [
    {
      measure: "`call` against the official inspector's `--cli`, whole process",
      figure: `1/${(official / ours).toFixed(1)}: ${ms(ours)} against ${ms(official)}`,
      target: `at most 1/${DIVISOR}`,
      isMet: ours * DIVISOR <= official,
    },
  ];
}
