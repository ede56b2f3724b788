import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { NOISY } from './figures.mjs';
import { PEERS } from './peers.mjs';

const line = (cells) => `| ${cells.join(' | ')} |`;
const verdict = ({ isMet }) => (isMet ? 'met' : '**missed**');

function table(headings, rows) {
  const cells = (row) => [row.measure, row.figure, ...(row.peers ?? []), row.target, verdict(row)];
  return rows.length ? [headings, headings.map(() => '---'), ...rows.map(cells)].map(line).join('\n') : '';
}

/** The rows as Markdown, with what they were measured on. */
export function report(rows, { runs, browserVersion, seconds, loads }) {
  const peers = Object.entries(PEERS).map((peer) => peer.join(' '));
  const machine = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}`;
  const [before, after] = loads.map((load) => load.toFixed(1));
  return [
    table(
      ['Measure', 'This package', ...peers, 'Target', 'Result'],
      rows.filter((row) => row.peers),
    ),
    table(
      ['Measure', 'Measured', 'Target', 'Result'],
      rows.filter((row) => !row.peers),
    ),
    `Medians of ${runs}, or ${runs * NOISY} for navigation, second-visit, call, rerun, observe, shell and agent. ${machine}; Node ${process.versions.node}; headless Chromium ${browserVersion}.\n` +
      `The run took ${Math.round(seconds)} s. The load average was ${before} at its start and ${after} at its end.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
