import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepo, runCli, tempFolder } from './cli.mjs';

export const DESK = inRepo('test/support/servers/desk.mjs');

export const DESK_TEST = {
  version: 2,
  steps: [
    { tool: 'open_ticket', input: { title: 'Lamp' }, expect: { text: 'Opened ticket <id:ticket>' } },
    { resource: 'desk://tickets/${ticket}', expect: { equals: 'Lamp' } },
    {
      prompt: 'triage',
      input: { ticket: '${ticket}' },
      expect: { text: 'Triage <id:ticket>', at: { '$.messages[0].role': 'user' } },
    },
  ],
};

/** A project whose server `desk` journals its calls. */
export function deskProject({ isScratch = true, args = [], env, files = {} } = {}) {
  const journal = join(tempFolder(), 'calls.jsonl');
  const desk = { command: process.execPath, args: [DESK, ...args], env: { JOURNAL: journal, ...env } };
  const all = {
    '.mcp.json': { mcpServers: { desk } },
    ...(isScratch && { '.mcp-inspector/policy.json': { version: 1, scratch: { desk: {} } } }),
    ...files,
  };
  const root = tempFolder(
    Object.fromEntries(Object.entries(all).map(([path, value]) => [path, JSON.stringify(value)])),
  );
  return {
    root,
    run: (...words) => runCli(words, { cwd: root }),
    calls: () => (existsSync(journal) ? readFileSync(journal, 'utf8').trim().split('\n').map(JSON.parse) : []),
  };
}
