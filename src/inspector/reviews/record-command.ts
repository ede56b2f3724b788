import { callCommand } from '../../model/calls/command-line.js';
import type { CallWithBody } from '../../model/types.js';
import type { Server } from '../servers/server.js';
import type { Servers } from '../servers/servers.js';

/** SERVER for a shell. A label has no credentials, and a host says only what is safe to show. */
function serverWords(server: Server | undefined, recorded: string): string[] {
  const { hosted, url } = server?.target ?? {};
  if (hosted?.words) return hosted.words;
  if (server && url !== undefined) return [server.label];
  const name = server?.name ?? recorded;
  return name ? ['--name', name] : [];
}

/** The `call` line that repeats a record's call. */
export function recordCommand(servers: Servers, { call, body }: CallWithBody): string {
  const server = servers.forCall(call);
  const input = server?.live?.connection.redact(body.input) ?? body.input;
  return callCommand(call.toolName, input, serverWords(server, call.server));
}
