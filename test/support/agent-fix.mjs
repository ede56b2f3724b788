import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, inRepo, runCli } from './cli.mjs';
import { readPage } from './manual.mjs';
import { trackerProject } from './tracker-project.mjs';

export const RECORDS_FILE = '.vscode/inspector-records.json';
export const COMMENT = 'The next page skips an issue.';

/** The tracker's project, with this package installed and the README's lines in `.mcp.json`. */
export function readmeProject() {
  const { text } = readPage('README.md').blocks.find(({ lang }) => lang === 'json');
  const config = text.replace('server.js', 'server.mjs');
  const project = trackerProject({ files: { '.mcp.json': config, 'package.json': '{}' } });
  const modules = join(project.root, 'node_modules');
  rmSync(modules);
  mkdirSync(join(modules, '.bin'), { recursive: true });
  for (const name of readdirSync(inRepo('node_modules')).filter((entry) =>
    /^(zod|@modelcontextprotocol)$/.test(entry),
  )) {
    symlinkSync(inRepo(`node_modules/${name}`), join(modules, name), 'junction');
  }
  const launcher = `#!/usr/bin/env node\nimport(${JSON.stringify(CLI)});\n`;
  writeFileSync(join(modules, '.bin/mcp-inspector-elements'), launcher, { mode: 0o755 });
  return project;
}

/** Writes a records file in which the tracker's answer to `list_issues` is flagged. */
export async function flagPagination({ root }) {
  const { content } = JSON.parse((await runCli(['call', 'list_issues', '--json'], { cwd: root })).stdout);
  const review = { rating: 'bad', comment: COMMENT, createdAt: new Date().toISOString() };
  const record = { id: 'mjl2k0a1b2c3d4e5', server: 'tracker', input: '{}', output: content, ...review };
  writeFileSync(join(root, RECORDS_FILE), JSON.stringify({ version: 1, records: { list_issues: [record] } }));
}

/** A real SDK client, started from the project's `.mcp.json` as a coding agent would. It counts what it has to read. */
export async function connectAsConfigured(scope, root) {
  const { command, args } = JSON.parse(readFileSync(join(root, '.mcp.json'), 'utf8')).mcpServers.inspector;
  const client = new Client({ name: 'test-agent', version: '1.0.0' });
  scope.after(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, cwd: root }));
  const agent = {
    characters: 0,
    async ask(name, input = {}) {
      const { content, isError, structuredContent } = await client.callTool({ name, arguments: input });
      assert.deepEqual([isError, structuredContent, content.length], [undefined, undefined, 1], content[0].text);
      agent.characters += content[0].text.length;
      return JSON.parse(content[0].text);
    },
  };
  return agent;
}

/** The turns of a careful agent: it reads, looks around, sees a test fail, edits, checks and proposes. */
export async function fixPagination(agent, project) {
  const [{ id, toolName: tool, comment, output }] = (await agent.ask('inspector_records')).records;
  assert.deepEqual([tool, comment, JSON.parse(output).nextCursor], ['list_issues', COMMENT, '501']);
  assert.ok((await agent.ask('list_tools')).tools.some(({ name }) => name === tool));
  assert.equal((await agent.ask('list_tools', { tool })).tools[0].inputSchema.properties.limit.default, 500);
  const select = '$.issues[0].id';
  assert.equal((await agent.ask('call_tool', { tool, input: { cursor: '501' }, select })).output, '502');
  assert.equal((await agent.ask('rerun_record', { id })).change, 'volatile');

  const steps = [
    { tool, as: 'page' },
    { tool, input: { cursor: '${page.data.nextCursor}' }, expect: { at: { [select]: 501 } } },
  ];
  const { id: testId } = await agent.ask('save_test', { name: 'Pages skip no issue', test: { record: id, steps } });
  assert.equal((await agent.ask('run_test', { testId, includeBody: false })).status, 'failed');

  project.fix('pagination');
  const { change, diff } = await agent.ask('rerun_record', { id });
  assert.equal(change, 'changed');
  assert.match(diff, /\$\.nextCursor: "501" -> "500"/);
  assert.equal((await agent.ask('run_test', { testId, includeBody: false })).status, 'passed');
  const note = 'The cursor was one past the end of the page.';
  assert.deepEqual(await agent.ask('propose_fix', { id, note, testId }), { ok: true });
  return { id, note, testId };
}
