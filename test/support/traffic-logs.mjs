import { readdirSync } from 'node:fs';
import { join } from 'node:path';

export const TRAFFIC = '.mcp-inspector/traffic';

/** The paths of a project's traffic logs, oldest first. */
export const logFiles = (root) =>
  readdirSync(join(root, TRAFFIC))
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .map((name) => join(root, TRAFFIC, name));
