import { keyOfTap } from '../configs/project-servers.js';
import { namedServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { exitAs } from '../tap/ending.js';
import { Recorder } from '../tap/recorder.js';
import { relayStdio } from '../tap/stdio-relay.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';
import { relayHttp } from '../tap/relay-http.js';

export async function run(args: string[]): Promise<number> {
  const line = parseCommandLine(args, { ...ROOT_OPTION, ...SERVER_OPTIONS });
  if (line.values.protocol) throw new UsageError('tap takes no --protocol: the client and its server agree on one.');
  const files = projectFiles(line.values.root);
  const servers = await namedServers(line, files.root);
  const [server] = servers;
  if (!server) throw new UsageError('tap needs a server: a URL, "-- COMMAND", or --config FILE.');
  if (servers.length > 1) {
    const names = servers.map(({ name }) => name).join(', ');
    throw new UsageError(`tap stands in front of one server. Pick one with --name: ${names}.`);
  }
  const name = (await keyOfTap(files.root, args)) ?? server.name;
  const recorder = await Recorder.start({ root: files.root, server: { ...server, name }, startedAt: Date.now() });
  const ending = await ('url' in server ? relayHttp(server, recorder) : relayStdio(server, recorder));
  await recorder.close(ending.reason);
  return exitAs(ending);
}
