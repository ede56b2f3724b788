import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { createAgentServer } from '../agent/agent-server.js';
import { keepDigits } from '../agent/keep-digits.js';
import { libraryTools } from '../agent/library-tools.js';
import { recordsAgentTool } from '../agent/records-tool.js';
import { runTestTool } from '../agent/run-test-tool.js';
import { nodeLibrary } from '../saved-tests/node-library.js';
import { stopSignal } from '../saved-tests/stop-signal.js';
import { namedServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { parseCommandLine, projectFiles, ROOT_OPTION } from '../usage.js';

export async function run(args: string[]): Promise<number> {
  const line = parseCommandLine(args, { ...ROOT_OPTION, ...SERVER_OPTIONS, 'allow-destructive': { type: 'boolean' } });
  const files = projectFiles(line.values.root);
  const library = nodeLibrary(files);
  // Never the project's own configs: an agent can edit those, and so could name a command.
  const servers = await namedServers(line, files.root);
  const tools = [
    recordsAgentTool(files),
    ...libraryTools(library),
    runTestTool({ library, servers }, line.values['allow-destructive'] ?? false),
  ];
  const input = process.stdin.pipe(keepDigits());
  const served = serveStdio(() => createAgentServer(tools), {
    transport: new StdioServerTransport(input),
    onerror: (error) => console.error(error.message),
  });
  try {
    await Promise.race([finished(input), once(stopSignal(), 'abort'), once(process.stdout, 'close')]);
  } finally {
    // This aborts the runs in flight, and each of them stops its servers.
    await served.close();
    process.stdin.destroy();
  }
  return 0;
}
