import type { Comparison, Difference } from './difference.js';
import { hashOf } from './hash.js';

/** More are counted, but not kept. */
const MAX_KEPT = 500;

const sample = (text = ''): string => text.slice(0, 400).replace(/\s/g, '').slice(0, 100);

/** Lines of text are known by their words alone, since their path depends on which copy holds them. */
function identityOf({ part, path, kind, before, after, line, volatile }: Difference): number {
  return hashOf([line ?? part + path, kind, sample(before), sample(after), volatile].join('\n'));
}

/** Collects the differences of one comparison. */
export class Findings {
  /** A server sends its structured content again as text. What differs in both copies is one difference. */
  stage?: 'structured' | 'copy';
  private readonly structured = new Set<number>();
  private readonly found: Comparison = { change: 'same', differences: [], total: 0, volatile: [], volatileTotal: 0 };

  add(difference: Difference): void {
    if (this.stage === 'structured') this.structured.add(identityOf(difference));
    else if (this.stage === 'copy' && this.structured.size && this.structured.has(identityOf(difference))) return;
    const { found } = this;
    if (difference.volatile) {
      if (found.volatileTotal++ < MAX_KEPT) found.volatile.push(difference);
    } else if (found.total++ < MAX_KEPT) found.differences.push(difference);
  }

  get comparison(): Comparison {
    const { found } = this;
    return { ...found, change: found.total ? 'changed' : found.volatileTotal ? 'volatile' : 'same' };
  }
}
