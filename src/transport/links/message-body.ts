import { createParser } from 'eventsource-parser';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../wire/limits.js';

const tooLarge = (): ConnectionError => new ConnectionError('invalid-response', TOO_LARGE);

export function isEventStream({ ok, headers }: Response): boolean {
  return ok && /^\s*text\/event-stream/i.test(headers.get('content-type') ?? '');
}

/** A whole body, unless it is over the size limit. */
export async function readBody({ body }: Response): Promise<string> {
  if (!body) return '';
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let bytes = 0;
  let text = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    if ((bytes += chunk.value.length) > MAX_MESSAGE_BYTES) {
      await reader.cancel();
      throw tooLarge();
    }
    text += decoder.decode(chunk.value, { stream: true });
  }
  return text + decoder.decode();
}

/** An event stream, a whole event at a time, with each one's data passed through `rewrite`. */
export function rewriteEvents(
  body: ReadableStream<Uint8Array>,
  rewrite: (data: string, event: string) => string,
  onTooLarge?: () => void,
): ReadableStream<string> {
  const decoder = new TextDecoder();
  let output: TransformStreamDefaultController<string>;
  let bytes = 0;
  const parser = createParser({
    onRetry: (ms) => output.enqueue(`retry: ${ms}\n\n`),
    onEvent({ id, event = 'message', data }) {
      bytes = 0;
      const lines = rewrite(data, event).replaceAll('\n', '\ndata: ');
      output.enqueue(`${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${lines}\n\n`);
    },
  });
  return body.pipeThrough(
    new TransformStream<Uint8Array, string>({
      start: (controller) => void (output = controller),
      transform(chunk) {
        if ((bytes += chunk.length) <= MAX_MESSAGE_BYTES) return parser.feed(decoder.decode(chunk, { stream: true }));
        onTooLarge?.();
        throw tooLarge();
      },
    }),
  );
}
