// A process, and a child of it, that ignore a closed stdin and every signal that can be ignored. Each prints its id.
import { spawn } from 'node:child_process';

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
setInterval(() => {}, 1000);
console.log(String(process.pid));
if (process.argv[2] !== 'child') spawn(process.execPath, [import.meta.filename, 'child'], { stdio: 'inherit' });
