import { createParser } from 'eventsource-parser';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { jsonInText } from '../../util/json/json.js';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../wire/limits.js';

/** How long an event may lack its closing blank line before a complete message in it is accepted. */
const UNENDED_EVENT_MS = 500;
const BLANK_LINE = /\n\r?\n|\r\r/;

export type StreamEvent = { retry: number } | { id?: string; event: string; data: string };

export interface StreamOptions {
  /** Reports a deviation from the protocol. */
  note(text: string): void;
  maxBytes?: number;
  onTooLarge?(): void;
}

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

/** Whether the event that `text` ends in lacks only its blank line. One that was cut short will be sent again. */
function endsInWholeMessage(text: string): boolean {
  let isWhole = false;
  const parser = createParser({ onEvent: ({ data }) => (isWhole = Boolean(jsonInText(data))) });
  parser.feed(`${text.split(BLANK_LINE).pop()}\n\n`);
  return isWhole;
}

export function eventsOf(body: ReadableStream<Uint8Array>, options: StreamOptions): ReadableStream<StreamEvent> {
  const { note, maxBytes = MAX_MESSAGE_BYTES } = options;
  const decoder = new TextDecoder();
  let output: TransformStreamDefaultController<StreamEvent>;
  let bytes = 0;

  /** The text since the start of the chunk that ended the last event. */
  let recent = '';
  let timer: ReturnType<typeof setTimeout> | undefined;
  const parser = createParser({
    onRetry: (retry) => output.enqueue({ retry }),
    onEvent({ id, event, data }) {
      bytes = 0;
      recent = '';
      output.enqueue({ id, event: event || 'message', data });
    },
  });
  const endEvent = (): void => {
    clearTimeout(timer);
    if (!endsInWholeMessage(recent)) return;
    note("The server's event has no blank line after it. It was taken, but other clients wait for that line.");
    try {
      parser.feed('\n\n');
    } catch {
      // The stream was cancelled meanwhile, so nobody wants the event.
    }
  };
  return body.pipeThrough(
    new TransformStream<Uint8Array, StreamEvent>({
      start: (controller) => void (output = controller),
      transform(chunk) {
        clearTimeout(timer);
        if ((bytes += chunk.length) > maxBytes) {
          options.onTooLarge?.();
          throw tooLarge();
        }
        const text = decoder.decode(chunk, { stream: true });
        parser.feed(text);

        recent = BLANK_LINE.test(text.slice(-3)) ? '' : recent + text;
        // The parser holds a last CR back, since a line feed may follow it. Between two events, one more does no harm.
        if (text.endsWith('\r\r')) parser.feed('\n');
        else if (recent) timer = setTimeout(endEvent, UNENDED_EVENT_MS);
      },
      flush: endEvent,
    }),
  );
}

export const formatEvent = (data: string, event = 'message', id?: string): string =>
  `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${data.replace(/\r\n?|\n/g, '\ndata: ')}\n\n`;

/** An event stream, a whole event at a time. `rewrite` gives the data of the events that replace each one. */
export function rewriteEvents(
  body: ReadableStream<Uint8Array>,
  rewrite: (data: string, event: string, id?: string) => string[],
  options: StreamOptions,
): ReadableStream<string> {
  return eventsOf(body, options).pipeThrough(
    new TransformStream<StreamEvent, string>({
      transform(item, output) {
        if ('retry' in item) return output.enqueue(`retry: ${item.retry}\n\n`);
        const { data, event, id } = item;
        for (const text of rewrite(data, event, id)) output.enqueue(formatEvent(text, event, id));
      },
    }),
  );
}
