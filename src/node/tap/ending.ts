import { constants } from 'node:os';
import { IS_WINDOWS, STOP_SIGNALS } from '../system.js';

/** How a relay ended. The tap exits the same way. */
export interface Ending {
  code: number;
  signal?: NodeJS.Signals;
  /** The error message for calls that were still running. */
  reason: string;
}

const STDERR_TIMEOUT_MS = 250;

export const endedBy = (signal: NodeJS.Signals, reason: string): Ending => ({
  code: 128 + constants.signals[signal],
  signal,
  reason,
});

/** Ends this process as the server ended, once the agent has taken all its output. */
export async function exitAs({ code, signal }: Ending): Promise<never> {
  for (const name of STOP_SIGNALS) process.removeAllListeners(name);
  await new Promise((resolve) => process.stdout.write('', resolve));
  // Many agents never read stderr.
  await new Promise((resolve) => {
    process.stderr.write('', resolve);
    setTimeout(resolve, STDERR_TIMEOUT_MS);
  });
  // Windows has only exit codes.
  if (signal && !IS_WINDOWS) {
    // Removing a signal's last listener restores its default action, also where Node had set another.
    if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exit(code);
}
