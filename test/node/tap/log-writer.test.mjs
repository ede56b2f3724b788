import assert from 'node:assert/strict';
import { rmSync, statfsSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { AgentLog } from '../../../src/node/agent/agent-log.ts';
import { NodeFiles } from '../../../src/node/node-files.ts';
import { TrafficReader } from '../../../src/project/traffic/reader.ts';
import { tempFolder } from '../../support/cli.mjs';
import { logFiles } from '../../support/traffic-logs.mjs';

test('calls that an outage cost are counted on stderr and for the panel, and the rest are written after it', async (t) => {
  const said = t.mock.method(console, 'error', () => {});
  const files = new NodeFiles(tempFolder({ '.mcp-inspector': 'a file in the way' }));
  const log = new AgentLog(files);
  for (const size of [6e6, 6e6, 10]) {
    const result = { content: [{ type: 'text', text: 'x'.repeat(size) }] };
    await log.begin({ server: 'shop', tool: { name: 'sum' }, input: '{}' }).end({ status: 'completed', result });
  }
  rmSync(join(files.root, '.mcp-inspector'));
  await log.close();
  assert.match(said.mock.calls.at(-1).arguments[0], /lacks 1 call of 3\.$/);

  const batches = [];
  await new TrafficReader(files).poll(async (batch) => void batches.push(batch));
  const sizes = batches.flatMap(({ calls }) => calls.map(({ end }) => end.result.content[0].text.length));
  assert.deepEqual(sizes.sort(), [10, 6e6]);
  assert.match(batches.flatMap(({ faults }) => faults).join(), /^\S+ lacks 1 call, which could not be written\.$/);
});

// The file is sparse, which it would not be on Windows.
test('a log never takes the rest of its disk', { skip: process.platform === 'win32' }, async (t) => {
  const said = t.mock.method(console, 'error', () => {});
  const root = tempFolder();
  const log = new AgentLog(new NodeFiles(root));
  const call = () => log.begin({ server: 'shop', tool: { name: 'sum' }, input: '{}' }).end({ status: 'completed' });
  await call();
  const { bavail, bsize } = statfsSync(root);
  const size = bavail * bsize + 10e9;
  truncateSync(logFiles(root)[0], size);
  await call();
  await log.close();
  assert.equal(statSync(logFiles(root)[0]).size, size);
  assert.match(said.mock.calls.map((each) => each.arguments[0]).join(), /space left on its disk.*lacks 1 call of 2/);
});
