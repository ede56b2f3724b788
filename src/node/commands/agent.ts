import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { AgentLog } from '../agent/agent-log.js';
import type { AgentProject } from '../agent/agent-project.js';
import { createAgentServer } from '../agent/agent-server.js';
import { callTools } from '../agent/tools/call-tools.js';
import { guardOf } from '../agent/guard.js';
import { projectSecrets } from '../secrets/project-secrets.js';
import { keepDigits } from '../agent/keep-digits.js';
import { libraryTools } from '../agent/tools/library-tools.js';
import { listToolsTool } from '../agent/tools/list-tools-tool.js';
import { LiveServers } from '../agent/live-servers.js';
import { saveTestTool } from '../agent/tools/save-test-tool.js';
import { recordsTools } from '../agent/tools/records-tools.js';
import { runTestTool } from '../agent/tools/run-test-tool.js';
import { nodeLibrary } from '../saved-tests/node-library.js';
import { stopSignal } from '../system.js';
import { asKept, isUrl, SERVER_OPTIONS, serversFor } from '../servers/server-options.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';
import { projectHome } from '../agent/records/records-home.js';
import { RECORDS_HEADER_OPTION, teamRecords } from '../agent/records/team-records.js';
import { offeringTools } from '../agent/tools/offering-tools.js';

export async function run(args: string[]): Promise<number> {
  const line = parseCommandLine(args, {
    ...ROOT_OPTION,
    ...SERVER_OPTIONS,
    ...RECORDS_HEADER_OPTION,
    records: { type: 'string' },
    'allow-destructive': { type: 'boolean' },
  });
  // The usual message would quote the word, which may be half of the header.
  if (line.values['records-header'] && !line.positionals.every(isUrl))
    throw new UsageError("Put --records-header's 'Name: value' in quotes, and a server's command after \"--\".");
  const team = teamRecords('--records', line.values.records, line.values['records-header']);
  const files = projectFiles(line.values.root);
  const servers = asKept(await serversFor(line, files.root), line, files.root);
  const project: AgentProject = {
    files,
    records: team ?? projectHome(files),
    library: nodeLibrary(files, servers),
    servers,
    log: new AgentLog(files),
    live: new LiveServers(servers, files.root),
    guard: line.values['allow-destructive'] ? undefined : guardOf(files.root, projectSecrets(files.root, servers)),
  };
  const tools = [
    ...recordsTools(project),
    listToolsTool(project),
    ...callTools(project),
    ...offeringTools(project),
    saveTestTool(project),
    ...libraryTools(project),
    runTestTool(project),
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
    await Promise.all([project.live.close(), project.log.close()]);
    process.stdin.destroy();
  }
  return 0;
}
