import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { callCommand } from '../../../src/model/calls/command-line.ts';

test('a shell reads back the very words of the call', { skip: process.platform === 'win32' }, () => {
  const input = { text: 'it\'s $(echo no) `echo no` "x" \\ !! *\n\u001b\u009b\u202e🛒' };
  const line = callCommand('odd; echo no', JSON.stringify(input, null, 2), ['--name', '~ my server']);
  assert.doesNotMatch(line, /[\p{Cc}\p{Cf}]/u);
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' }).split('\n');
  assert.deepEqual(words.slice(3, -1).with(3, JSON.parse(words[6])), [
    ...['call', 'odd; echo no', '--input', input],
    ...['--name', '~ my server'],
  ]);
});

test('digits are kept, and a name that would pass for a flag or a server is refused', () => {
  assert.match(callCommand('get', '{ "id": 9007199254740993 }', []), / call get --input '\{"id":9007199254740993\}'$/);
  for (const name of ['--config=other.json', 'http://127.0.0.1/mcp', 'a\nb']) {
    assert.throws(() => callCommand(name, '{}', []), /cannot be given safely/);
  }
});
