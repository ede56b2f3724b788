import type { JsonObject } from '../../util/json/json.js';
import type { NodeFiles } from '../node-files.js';
import type { TestProject } from '../saved-tests/test-project.js';
import type { AgentLog } from './agent-log.js';
import type { Guard } from './guard.js';
import type { LiveServers } from './live-servers.js';
import type { RecordsHome } from './records/records-home.js';

/** What the agent's tools work on. It is fixed at launch, so that an agent cannot add a server by editing a config. */
export interface AgentProject extends TestProject {
  files: NodeFiles;
  records: RecordsHome;
  log: AgentLog;
  live: LiveServers;
  /** Absent when the user allows destructive tools. */
  guard?: Guard;
}

export function serverParameter({ servers }: AgentProject, purpose: string): JsonObject {
  const names = servers.flatMap(({ name }) => (name === undefined ? [] : [`"${name}"`])).join(', ');
  return { type: 'string', description: names ? `${purpose} One of: ${names}.` : purpose };
}
