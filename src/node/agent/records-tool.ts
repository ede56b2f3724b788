import { RECORDS_PATH } from '../../model/product.js';
import { queryRecords, recordsTool } from '../../project/records-file/query.js';
import type { ProjectFiles } from '../../project/project-files.js';
import type { AgentTool } from './agent-server.js';

/** Reads the file on every call, so the agent sees what the user flagged a moment ago. */
export function recordsAgentTool(files: ProjectFiles): AgentTool {
  return { definition: recordsTool, run: async (input) => queryRecords(await files.read(RECORDS_PATH), input) };
}
