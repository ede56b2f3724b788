// The least that a process between a client and a stdio server can do.
import { spawn } from 'node:child_process';

const [command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);
process.on('SIGTERM', () => server.kill());
server.on('close', () => process.exit());
