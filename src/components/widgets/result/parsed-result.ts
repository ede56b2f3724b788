import type { CallWithBody } from '../../../model/types.js';
import { messageOf } from '../../../util/errors.js';
import { tracked, untracked } from '../../../util/signals.js';
import { finishInSlices, finishNow, type Work } from '../../../util/work.js';
import { Chunk } from '../../base/chunk.js';
import { type Content, readContent } from './content.js';
import { captioned, type Part } from './parts/part.js';
import { jsonTextPart } from './parts/text-part.js';

/** A result this short is read at once, and so is drawn in the same frame as its status. */
const QUICK_LENGTH = 50_000;

let markdownPart: (text: string) => Work<Part>;
export const markdownChunk = new Chunk('Markdown view', async () => {
  ({ markdownPart } = await import('./parts/markdown-part.js'));
});

function* withMarkdown({ parts, markdown }: Content): Work<Part[]> {
  const rendered: Part[] = [];
  for (const part of parts) {
    const source = markdown.get(part);
    rendered.push(source ? captioned(source.caption, yield* markdownPart(source.text)) : part);
  }
  return rendered;
}

/** One result as parts. Each form is worked out when it is first asked for, and is undefined until it is ready. */
export class ParsedResult {
  @tracked error?: string;
  @tracked private done: { content?: Content; markdown?: Part[] } = {};
  private readonly begun = new Set<string>();
  private readonly stopped = new AbortController();
  private rawParts?: Part[];

  constructor(readonly result: CallWithBody) {}

  get content(): Content | undefined {
    return this.compute('content', () => readContent(this.result));
  }

  /** Needs `markdownChunk`. */
  get markdown(): Part[] | undefined {
    const { content } = this;
    return content && this.compute('markdown', () => withMarkdown(content));
  }

  get raw(): Part[] {
    const { result, error } = this.result.body;
    return (this.rawParts ??= [jsonTextPart(result ?? error ?? '')]);
  }

  stop(): void {
    this.stopped.abort();
  }

  private compute<Key extends keyof ParsedResult['done']>(
    key: Key,
    work: () => Work<ParsedResult['done'][Key]>,
  ): ParsedResult['done'][Key] {
    if (this.begun.has(key)) return this.done[key];
    this.begun.add(key);
    const { result = '', error = '' } = this.result.body;
    const { signal } = this.stopped;
    if (result.length + error.length <= QUICK_LENGTH) untracked(() => (this.done[key] = finishNow(work())));
    else {
      // In a task of its own, since the one that delivers a big result is long already.
      setTimeout(() => {
        finishInSlices(work(), signal).then(
          (value) => (this.done = { ...this.done, [key]: value }),
          (fault: unknown) => signal.aborted || (this.error = messageOf(fault)),
        );
      });
    }
    return this.done[key];
  }
}
