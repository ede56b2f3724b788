import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { RECORDS_PATH } from '../../src/model/product.ts';
import { queryRecords, recordsTool } from '../../src/project/records-file/query.ts';
import { workspaceRecords } from '../../vscode/src/workspace-records.ts';
import { inRepo, tempFolder } from '../support/cli.mjs';

const record = (id, rating, priority) => ({
  ...{ id, rating, priority, toolName: 'sum', input: '{}', output: [], isError: false, comment: '' },
  ...{ createdAt: '2026-01-05T10:00:00.000Z', lastRunAt: null, durationMs: 1 },
});
const fileOf = (...sum) => JSON.stringify({ version: 1, records: { sum } });
const folderWith = (text) => tempFolder({ [RECORDS_PATH]: text });
const NORTH = fileOf(record('n1', 'bad', 1), record('n2', 'bad', 2), record('n3', 'good', 0));

test("the extension's manifest declares the tool that every other host serves", () => {
  const [tool] = JSON.parse(readFileSync(inRepo('vscode/package.json'), 'utf8')).contributes.languageModelTools;
  const { name, title, description, inputSchema } = recordsTool;
  assert.deepEqual(
    [tool.name, tool.displayName, tool.modelDescription, tool.inputSchema],
    [name, title, description, inputSchema],
  );
  assert.deepEqual([tool.canBeReferencedInPrompt, tool.toolReferenceName], [true, name]);
});

test('one folder gives what the command line gives', async () => {
  assert.deepEqual(
    await workspaceRecords([folderWith(NORTH)], { rating: 'all' }),
    queryRecords(NORTH, { rating: 'all' }),
  );
});

test('secrets are hidden in an input, but the configs of an untrusted folder are not read', async () => {
  const folder = tempFolder({
    [RECORDS_PATH]: fileOf({ ...record('n1', 'bad', 1), input: '["CANARY-dotenv","CANARY-config"]' }),
    '.env': 'SHOP_TOKEN=CANARY-dotenv',
    '.mcp.json': JSON.stringify({ mcpServers: { shop: { command: 'node', env: { SHOP_SECRET: 'CANARY-config' } } } }),
  });
  assert.equal((await workspaceRecords([folder], {})).records[0].input, '["[hidden]","[hidden]"]');
  assert.equal((await workspaceRecords([folder], {}, false)).records[0].input, '["[hidden]","CANARY-config"]');
});

test('several folders are merged by priority, under one limit', async () => {
  const [north, south] = [folderWith(NORTH), folderWith(fileOf(record('s1', 'bad', 1)))];
  const { totalRecords, records, note } = await workspaceRecords([north, tempFolder(), south], {
    rating: 'all',
    limit: 3,
  });
  assert.deepEqual([totalRecords, note], [4, undefined]);
  assert.deepEqual(
    records.map(({ folder, id }) => `${folder} ${id}`),
    [`${north} n1`, `${south} s1`, `${north} n2`],
  );
});

test('a broken file is a note beside other folders, and an error alone', async () => {
  const broken = folderWith('{');
  const { totalRecords, note } = await workspaceRecords([broken, folderWith(NORTH)], {});
  assert.equal(totalRecords, 2);
  assert.ok(note.includes(broken));
  await assert.rejects(workspaceRecords([broken], {}), /Cannot read the records of/);
});

test('a records file that is a link is not followed', async () => {
  const folder = tempFolder({ 'elsewhere.json': NORTH });
  mkdirSync(join(folder, '.vscode'));
  symlinkSync(join(folder, 'elsewhere.json'), join(folder, RECORDS_PATH));
  await assert.rejects(workspaceRecords([folder], {}), /symbolic link/);
});

test('with no folder, input is still checked, and the note says what to do', async () => {
  assert.match((await workspaceRecords([], undefined)).note, /MCP Inspector: Open/);
  await assert.rejects(workspaceRecords([], { rating: 'ugly' }), /rating must be one of/);
  await assert.rejects(workspaceRecords([], { tool: 'sum' }), /Unknown option "tool"/);
});
