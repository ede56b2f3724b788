import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { finished } from 'node:stream/promises';
import { createAgentServer } from '../agent/agent-server.js';
import { recordsAgentTool } from '../agent/records-tool.js';
import { parseCommandLine, projectFiles, ROOT_OPTION } from '../usage.js';

export async function run(args: string[]): Promise<number> {
  const files = projectFiles(parseCommandLine(args, ROOT_OPTION).values.root);
  const served = serveStdio(() => createAgentServer([recordsAgentTool(files)]), {
    onerror: (error) => console.error(error.message),
  });
  await finished(process.stdin, { writable: false });
  await served.close();
  return 0;
}
