import { RECORDS_IGNORE_PATH } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';

/** The records file, what a browser or a lock puts beside it during a write, and our own temporary files. */
const RULES = ['inspector-records.json', 'inspector-records.json.*', '.*.tmp'];
const HEADING = '# mcp-inspector-elements. To share the records: git add -f .vscode/inspector-records.json';

/** Keeps the records file out of git, unless git tracks it already. Call it before each write. */
export async function ignoreRecordsFile(files: ProjectFiles): Promise<void> {
  const text = (await files.read(RECORDS_IGNORE_PATH)) ?? '';
  // An exception, such as `!inspector-records.json`, is the user's choice and stays in force.
  const listed = new Set(text.split('\n').map((line) => line.trimEnd().replace(/^!?\/?/, '')));
  const missing = text ? RULES.filter((rule) => !listed.has(rule)) : [...RULES, '.gitignore'];
  if (!missing.length) return;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const whole = !text || text.endsWith('\n') ? text : text + lineEnd;
  await files.write(RECORDS_IGNORE_PATH, whole + [HEADING, ...missing, ''].join(lineEnd));
}
