// An issue tracker with four planted bugs, written as a server's author would. `tracker-project.mjs` copies and mends it.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';

const FOLDER = process.env.TRACKER_DIR ?? fileURLToPath(new URL('data', import.meta.url));
const FILE = join(FOLDER, 'issues.json');
const DAY = 86_400_000;
const PARTS = ['Login', 'Search', 'Export', 'Billing', 'Upload', 'Calendar', 'Settings'];
const FAULTS = ['fails on Safari', 'is slow', 'loses umlauts (ä, ö)', 'shows "undefined"', 'times out'];
const PEOPLE = ['ana', 'bo', 'chen', null];

function seedIssue(index) {
  const id = index + 1;
  const title = `${PARTS[index % 7]} ${FAULTS[index % 5]}`;
  const created = Date.UTC(2024, 0, 1) + index * 0.25 * DAY;
  return {
    id,
    uid: `00000000-0000-4000-8000-${String(id).padStart(12, '0')}`,
    title,
    body: `${title}. `.padEnd(330, 'It happens after a reload, and only for accounts with several teams. '),
    status: index % 3 ? 'open' : 'closed',
    assignee: PEOPLE[index % 4],
    labels: [PARTS[index % 7].toLowerCase(), ...(index % 2 ? ['bug'] : [])],
    estimate: (index % 8) + 0.5,
    createdAt: new Date(created).toISOString(),
    dueAt: new Date(created + 30 * DAY).toISOString(),
    comments: [],
  };
}

function load() {
  if (existsSync(FILE)) return JSON.parse(readFileSync(FILE, 'utf8'));
  return { nextId: 1201, issues: Array.from({ length: 1200 }, (_, index) => seedIssue(index)) };
}

function change(edit) {
  const data = load();
  const result = edit(data);
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(FILE, JSON.stringify(data));
  return result;
}

function find({ issues }, id) {
  const issue = issues.find((candidate) => candidate.id === id);
  if (!issue) throw new Error(`There is no issue ${id}`);
  return issue;
}

const now = () => new Date().toISOString();
const say = (text) => ({ content: [{ type: 'text', text }] });
const asText = (value) => say(JSON.stringify(value, null, 2));
const asData = (value) => ({ ...say(JSON.stringify(value)), structuredContent: value });

const server = new McpServer({ name: 'issue-tracker', version: '1.4.0' });
const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
const DESTROYS = { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false };
const id = z.number().int().describe("The issue's number");
const tool = (name, description, annotations, inputSchema, run, outputSchema) =>
  server.registerTool(name, { description, annotations, inputSchema, outputSchema }, run);

tool(
  'list_issues',
  'Lists issues, oldest first, a page at a time.',
  READS,
  { cursor: z.string().optional(), limit: z.number().int().min(1).max(500).default(500) },
  ({ cursor = '0', limit }) => {
    const { issues } = load();
    const start = Number(cursor);
    const next = start + limit + 1;
    const nextCursor = next < issues.length ? String(next) : null;
    const page = issues.slice(start, start + limit);
    return say(JSON.stringify({ issues: page, total: issues.length, nextCursor, requestId: randomUUID() }));
  },
);

tool('get_issue', 'Gives one issue.', READS, { id }, (input) =>
  asText({ ...find(load(), input.id), fetchedAt: now() }),
);

tool('search_issues', 'Finds issues by title, in any case.', READS, { query: z.string() }, ({ query }) => {
  const start = performance.now();
  const hits = load().issues.filter(({ title }) => title.toLowerCase().includes(query.toLowerCase()));
  const top = hits.slice(0, 3).map((issue) => ({ id: issue.id, title: issue.title }));
  const tookMs = performance.now() - start;
  return asData({ count: hits.filter(({ title }) => title.includes(query)).length, top, tookMs });
});

tool(
  'get_stats',
  'Counts the issues of 2024 by status.',
  READS,
  {},
  () => {
    const issues = load().issues.filter(({ createdAt }) => createdAt.startsWith('2024'));
    const open = issues.filter(({ status }) => status !== 'done').length;
    return asData({ total: issues.length, open, generatedAt: Date.now() });
  },
  { total: z.number(), open: z.number(), generatedAt: z.number() },
);

tool(
  'get_report',
  "Writes a Markdown report of someone's first five issues.",
  READS,
  { assignee: z.string() },
  (input) => {
    const issues = load().issues.filter(({ assignee }) => assignee === input.assignee);
    const rows = issues.slice(0, 5).map((issue) => `| ${issue.id} | ${issue.title} | ${issue.dueAt.slice(0, 10)} |`);
    const footer = `_Generated at ${now()}, report ${randomUUID()}_`;
    return say(
      [`# Issues of ${input.assignee}`, '', '| Id | Title | Due |', '|---|---|---|', ...rows, '', footer].join('\n'),
    );
  },
);

tool(
  'get_due_date',
  'Gives the time that lies some days after an issue was opened.',
  READS,
  { id, days: z.number() },
  (input) => {
    const dueAt = new Date(Date.parse(find(load(), input.id).createdAt) + (input.days - 1) * DAY).toISOString();
    return asText({ id: input.id, dueAt, computedAt: now() });
  },
);

tool('list_labels', 'Lists the labels in use.', READS, {}, () =>
  say([...new Set(load().issues.flatMap(({ labels }) => labels))].sort().join('\n')),
);

tool('list_workspaces', "Lists the client's roots, where attachments are looked for.", READS, {}, async () => {
  const { roots } = await server.server.listRoots();
  return asData({ count: roots.length, workspaces: roots.map(({ uri }) => uri) });
});

tool('export_issues', 'Gives the issues as CSV.', READS, {}, () => {
  try {
    return say(
      load()
        .issues.map((issue) => `${issue.id},${issue.assignee.toUpperCase()}`)
        .join('\n'),
    );
  } catch (error) {
    console.error(error.stack);
    return { ...say('Internal error'), isError: true };
  }
});

tool('create_issue', 'Opens an issue.', ADDS, { title: z.string(), assignee: z.string().optional() }, (input) =>
  change((data) => {
    const issue = { id: data.nextId++, uid: randomUUID(), assignee: null, ...input, status: 'open', createdAt: now() };
    data.issues.push({ ...issue, labels: [], comments: [] });
    return asData(issue);
  }),
);

tool('add_comment', 'Comments on an issue.', ADDS, { id, text: z.string() }, (input) =>
  change((data) => {
    const comment = { uid: randomUUID(), text: input.text, at: now() };
    find(data, input.id).comments.push(comment);
    return say(`Added comment ${comment.uid} to #${input.id} at ${comment.at}`);
  }),
);

tool('close_issue', 'Closes an issue.', { ...ADDS, idempotentHint: true }, { id }, (input) =>
  change((data) => {
    find(data, input.id).status = 'closed';
    return asText({ id: input.id, status: 'closed', closedAt: now() });
  }),
);

tool('delete_issue', 'Deletes an issue for good, after asking.', DESTROYS, { id }, async (input) => {
  const requestedSchema = { type: 'object', properties: { sure: { type: 'boolean' } }, required: ['sure'] };
  const { content } = await server.server.elicitInput({ message: `Delete issue ${input.id}?`, requestedSchema });
  if (!content?.sure) return asData({ deleted: false });
  change((data) => data.issues.splice(data.issues.indexOf(find(data, input.id)), 1));
  return asData({ deleted: true });
});

await server.connect(new StdioServerTransport());
