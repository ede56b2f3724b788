import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MessageLines } from '../../../src/node/tap/message-lines.ts';
import { MAX_LINE_BYTES } from '../../../src/project/traffic/format.ts';

const FILLER = Buffer.alloc(MAX_LINE_BYTES / 100, 'x');

for (const [start, end, id] of [
  ['{"jsonrpc":"2.0","id":7,"result":{"text":"', '","id":8}}', '7'],
  ['{"result":{"id":8,"text":"', '"},"jsonrpc":"2.0","id":"a"}', '"a"'],
  ['{"jsonrpc": "2.0", "error": {"message": "', '"}, "id": 0}\r', '0'],
  ['{"jsonrpc":"2.0","id":7,"method":"sampling/createMessage","params":{"text":"', '"}}', undefined],
  ['{"method":"sampling/createMessage","params":{"text":"', '"},"jsonrpc":"2.0","id":7}', undefined],
]) {
  test(`${start}… is skipped as the reply to ${id ?? 'nothing'}, and its neighbours are kept`, () => {
    const seen = [];
    const lines = new MessageLines(
      (line) => seen.push(line),
      (replyId) => seen.push({ replyId }),
    );
    const trickle = (text) => [...text].forEach((character) => lines.push(Buffer.from(character)));
    lines.push(Buffer.from(`before\n${start[0]}`));
    trickle(start.slice(1));
    for (let count = 0; count <= 100; count++) lines.push(FILLER);
    trickle(end);
    lines.push(Buffer.from('\nafter\n'));
    assert.deepEqual(seen, ['before', { replyId: id }, 'after']);
  });
}
