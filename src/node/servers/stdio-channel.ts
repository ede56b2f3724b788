import spawn from 'cross-spawn';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { rm } from 'node:fs/promises';
import type { Channel, HostFrame } from '../../transport/links/channel.js';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../../transport/wire/limits.js';
import { redactMessage } from '../../transport/wire/redact-message.js';
import { messageOf } from '../../util/errors.js';
import { redactorFor } from '../secrets/server-redactor.js';
import { LineSplitter } from './lines.js';
import { adopt, killTree, OWN_GROUP } from './process-tree.js';
import { withRunFolder } from './run-folder.js';
import { environmentOf, type StdioConfig } from './server-config.js';

export { MAX_MESSAGE_BYTES };

const MAX_STDERR_LINE_BYTES = 64_000;
const GRACE_MS = 500;

/** Starts a fresh process for the server. Closing the channel stops it. */
export function openStdioChannel(config: StdioConfig, onFrame: (frame: HostFrame) => void): Channel {
  const { command, args, cwd, env, folder } = withRunFolder(config);
  const redact = redactorFor(config);
  const options = { cwd, env: environmentOf({ ...config, env }), ...OWN_GROUP };
  const child = spawn(command, args, options) as ChildProcessWithoutNullStreams;
  adopt(child);

  let ending: Extract<HostFrame, { type: 'closed' }> | undefined;
  const stdout = new LineSplitter((line) => onFrame({ type: 'stdout', line: redactMessage(line, redact) }));
  const stderr = new LineSplitter((line) => onFrame({ type: 'stderr', line: redact(line) }));
  child.stdout.on('data', (chunk: Buffer) => {
    if (ending) return;
    stdout.push(chunk);
    if (stdout.buffered <= MAX_MESSAGE_BYTES) return;
    ending = { type: 'closed', reason: TOO_LARGE };
    killTree(child, 'SIGKILL');
  });
  child.stderr.on('data', (chunk: Buffer) => {
    stderr.push(chunk);
    if (stderr.buffered > MAX_STDERR_LINE_BYTES) stderr.flush();
  });
  child.stdin.on('error', (error) => onFrame({ type: 'stderr', line: `Cannot write to the server: ${error.message}` }));
  child.on('error', (error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? 'the command or its working folder was not found' : error.message;
    ending = { type: 'closed', reason: `Cannot start "${command}": ${cause}.`, unreachable: true, permanent: true };
  });

  // A descendant that left the process group may hold the pipes open long after the server is gone.
  child.once('exit', () => {
    const drain = setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), GRACE_MS * 4);
    child.once('close', () => clearTimeout(drain));
  });

  const closed = new Promise<void>((resolve) => {
    child.once('close', (code, signal) => {
      if (!ending) stdout.flush();
      stderr.flush();
      const reason = signal ? `The server was stopped by ${signal}.` : `The server exited with code ${code}.`;
      onFrame(ending ?? { type: 'closed', reason });
      const removal = rm(folder, { recursive: true, force: true, maxRetries: 3 });
      resolve(removal.catch((error: unknown) => console.error(`${folder} was not removed: ${messageOf(error)}`)));
    });
  });

  return {
    send(frame) {
      if (frame.type === 'stdin' && child.stdin.writable) child.stdin.write(`${frame.line}\n`);
    },
    hold(isHeld) {
      // What a server wrote before it ended is always read.
      if (isHeld && child.exitCode === null && child.signalCode === null) child.stdout.pause();
      else child.stdout.resume();
    },
    async close() {
      // The protocol's order: close stdin, then ask, then insist.
      child.stdin.end();
      const ask = setTimeout(() => killTree(child, 'SIGTERM'), GRACE_MS);
      const insist = setTimeout(() => killTree(child, 'SIGKILL'), GRACE_MS * 3);
      await closed;
      clearTimeout(ask);
      clearTimeout(insist);
    },
  };
}
