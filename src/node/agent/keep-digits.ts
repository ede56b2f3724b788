import { Transform } from 'node:stream';
import { formatSize } from '../../util/format.js';
import { isObject, jsonInText, stringifyJson } from '../../util/json/json.js';
import { LineSplitter } from '../servers/lines.js';

// Just under the SDK's own limit, past which it stops answering but leaves the process running.
const MAX_REQUEST_BYTES = 10_000_000;

function withObjectsAsText(line: string): string {
  const message = /\d[\d.]{15}/.test(line) ? jsonInText(line) : undefined;
  const input = isObject(message) && isObject(message.params) ? message.params.arguments : undefined;
  if (!isObject(input)) return line;
  for (const key of ['test', 'input']) if (isObject(input[key])) input[key] = stringifyJson(input[key]);
  return stringifyJson(message);
}

/** Filters the client's messages. The SDK would round a 64-bit id in a `test` or `input`, so it gets that as JSON text. */
export function keepDigits(): Transform {
  const lines = new LineSplitter((line) => stream.push(`${withObjectsAsText(line)}\n`));
  const stream: Transform = new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      lines.push(chunk);
      const tooLong = lines.buffered > MAX_REQUEST_BYTES;
      done(tooLong ? new Error(`The client sent a message over the limit of ${formatSize(MAX_REQUEST_BYTES)}.`) : null);
    },
  });
  return stream;
}
