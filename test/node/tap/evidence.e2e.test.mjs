import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { CLI, tempFolder } from '../../support/cli.mjs';
import { logFiles } from '../../support/traffic-logs.mjs';

const RESULT =
  '{"isError": true, "content":[{"type":"text","text":"Internal error"}],"structuredContent":{"2":1.0,"1":0,"1":1}}';
const SERVER = `process.stdin.once('data', () => {
  console.log('{"jsonrpc":"2.0","id":1,"result":${RESULT}}');
  console.error('TypeError: bad key ' + process.env.SHOP_TOKEN);
});`;

test("a tapped call keeps its result's text and the stderr that follows it, which the agent still gets", async () => {
  const root = tempFolder();
  const env = { ...process.env, SHOP_TOKEN: 'CANARY-42-SECRET' };
  const tap = spawn(process.execPath, [CLI, 'tap', '--root', root, '--', process.execPath, '-e', SERVER], { env });
  tap.stdin.end('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"export"}}\n');
  const [stderr] = await Promise.all([text(tap.stderr), text(tap.stdout), once(tap, 'close')]);
  assert.equal(stderr, 'TypeError: bad key CANARY-42-SECRET\n');

  const lines = readFileSync(logFiles(root)[0], 'utf8').split('\n');
  const line = lines.findLast((each) => each.includes('"type":"call"'));
  assert.ok(line.includes(`"result":${RESULT}`), line);
  assert.equal(JSON.parse(line).logs, 'TypeError: bad key [hidden]');
});
