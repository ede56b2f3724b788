// The `agent` command as a program of its own, which the editor runs with its own Node.
import { run } from '../../src/node/commands/agent.js';

// It is meant for this process, and would break a server that starts an Electron app.
delete process.env.ELECTRON_RUN_AS_NODE;
process.exitCode = await run(process.argv.slice(2));
