// Preloaded into a process, it writes that process's peak resident memory, in KiB, to descriptor 3 at exit.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));
