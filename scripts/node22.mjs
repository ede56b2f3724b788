import spawn from 'cross-spawn';
import { delimiter, join } from 'node:path';

const isRecent = (node) => parseInt(spawn.sync(node, ['--version'], { encoding: 'utf8' }).stdout?.slice(1)) >= 22;

/** Node 22 or later, for another project's program: `NODE22`, else this one, else one on PATH. */
export function findNode22(purpose) {
  const { NODE22, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).map((folder) => join(folder, 'node'));
  const found = (NODE22 ? [NODE22, join(NODE22, 'bin/node')] : [process.execPath, ...onPath]).find(isRecent);
  if (found) return found;
  const cause = NODE22 ? `NODE22 is ${NODE22}, which is not such a program` : 'none is on PATH';
  throw new Error(`Running ${purpose} needs Node 22 or later, and ${cause}. Set NODE22 to the path of one.`);
}
