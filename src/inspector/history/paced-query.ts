import type { Change } from '../../store/reader.js';
import { LiveQuery } from './live-query.js';
import { sleep } from '../../util/async.js';

/** How many times longer than a load the rest after it is. */
const REST = 5;

/** A query over all calls, which is too dear to load again for every one. */
export abstract class PacedQuery extends LiveQuery {
  private restsUntil = 0;

  protected concerns({ calls }: Change): boolean {
    return calls.size > 0;
  }

  protected abstract read(): Promise<void>;

  protected async load(): Promise<void> {
    const start = performance.now();
    await this.read();
    this.restsUntil = start + (performance.now() - start) * (1 + REST);
  }

  protected rest(): Promise<void> {
    return sleep(this.restsUntil - performance.now());
  }

  protected override async apply(): Promise<void> {
    await this.rest();
    if (this.isWatched) await this.load();
  }
}
