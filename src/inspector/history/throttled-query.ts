import { LiveQuery } from './live-query.js';
import type { Change } from '../../store/reader.js';
import { sleep } from '../../util/async.js';

/** After a load, the next one waits this many times as long as it took. */
const COOLDOWN_FACTOR = 5;

/** A query over all calls, which is too slow to reload for each new one. */
export abstract class ThrottledQuery extends LiveQuery {
  private nextLoadAt = 0;

  protected abstract read(): Promise<void>;

  /** A comment that is on its way to a source changes no figure. */
  protected override concerns({ calls, reviewed, rated }: Change): boolean {
    return calls.size > 0 && !(this.core.source && reviewed && !rated);
  }

  protected async load(): Promise<void> {
    // A busy source reports a change twice a second.
    if (this.core.source) await this.cooldown();
    if (!this.isWatched) return;
    const start = performance.now();
    await this.read();
    this.nextLoadAt = start + (performance.now() - start) * (1 + COOLDOWN_FACTOR);
  }

  private cooldown(): Promise<void> {
    return sleep(this.nextLoadAt - performance.now());
  }

  protected override async apply(): Promise<void> {
    await this.cooldown();
    await this.load();
  }
}
