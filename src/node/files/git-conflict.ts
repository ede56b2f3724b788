import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { decodeText } from '../../project/project-files.js';

const STAGES = [2, 3];
const MAX_BYTES = 250_000_000;

/** Our and their version of a file whose merge git has not finished. */
export function conflictSides(root: string, path: string): Promise<string[]> {
  const read = async (stage: number): Promise<string> => {
    // A repository's own config could name a program for git to run when it reads the index.
    const args = ['-c', 'core.fsmonitor=false', 'cat-file', 'blob', `:${stage}:./${path}`];
    const { stdout } = await promisify(execFile)('git', args, { cwd: root, encoding: 'buffer', maxBuffer: MAX_BYTES });
    return decodeText(path, stdout);
  };
  return Promise.all(STAGES.map(read)).catch((cause: Error & { stderr?: Buffer }) => {
    const reason = cause.stderr?.toString().split('\n')[0] || cause.message;
    const advice = `If it was added with its markers, "git checkout --merge ${path}" brings the conflict back`;
    throw new Error(`Git does not have two sides of ${path}: ${reason}. ${advice}.`, { cause });
  });
}
