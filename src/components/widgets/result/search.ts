import { formatCount } from '../../../util/format.js';
import { batch, tracked } from '../../../util/signals.js';
import { Hits, patternFor } from '../../../util/text/text-search.js';
import { finishInSlices, type Work } from '../../../util/work.js';
import { type Marks, scrollTo } from './marks.js';
import type { Part, PickedValue } from './parts/part.js';

interface Found {
  hits: Hits;
  /** How many hits the parts before it have. */
  before: number;
}

/** One search through the parts of a result, and the hit that the user is at. */
export class Search {
  /** Undefined while it is searching. */
  @tracked private total?: number;
  @tracked private at?: { index: number; part: Part; onCurrent: Marks['onCurrent'] };
  private readonly found = new Map<Part, Found>();
  private readonly stopped = new AbortController();

  constructor(
    readonly query: string,
    readonly parts: Part[],
    private readonly pick: (value: PickedValue | undefined) => void,
  ) {}

  get status(): string {
    const { total, at } = this;
    if (total === undefined) return 'Searching…';
    return at ? `${formatCount(at.index + 1)} of ${formatCount(total)}` : 'No matches';
  }

  get currentPart(): Part | undefined {
    return this.at?.part;
  }

  /** Rejects with an AbortError once it is stopped. */
  async run(): Promise<void> {
    const total = await finishInSlices(this.collect(), this.stopped.signal);
    this.stopped.signal.throwIfAborted();
    this.total = total;
    this.move(0);
  }

  stop(): void {
    this.stopped.abort();
  }

  marksOf(part: Part): Marks | undefined {
    const { at } = this;
    const found = this.found.get(part);
    if (!at || !found) return undefined;
    return {
      hits: found.hits,
      current: part === at.part ? at.index - found.before : undefined,
      onCurrent: at.onCurrent,
    };
  }

  /** Moves forward or back by some hits, and wraps at the ends. */
  move(by: number): void {
    const { total } = this;
    if (!total) return;
    const index = ((this.at?.index ?? 0) + by + total) % total;
    const [part, { hits, before }] = [...this.found].findLast(([, found]) => found.before <= index)!;
    // Once: a hit that is drawn again must not take the view from wherever the user has scrolled since.
    let isDue = true;
    const onCurrent = (mark: Element | undefined): void => {
      if (mark && isDue) scrollTo(mark, 'centre');
      if (mark) isDue = false;
    };
    batch(() => {
      this.pick(part.reveal?.(hits.starts[index - before]!));
      this.at = { index, part, onCurrent };
    });
  }

  private *collect(): Work<number> {
    const pattern = patternFor(this.query);
    let total = 0;
    for (const part of this.parts) {
      const hits = new Hits(pattern);
      if (part.search) yield* part.search(hits);
      if (hits.starts.length) this.found.set(part, { hits, before: total });
      total += hits.starts.length;
    }
    return total;
  }
}
