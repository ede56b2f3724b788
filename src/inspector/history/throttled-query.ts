import { LiveQuery } from './live-query.js';
import { sleep } from '../../util/async.js';

/** After a load, the next one waits this many times as long as it took. */
const COOLDOWN_FACTOR = 5;

/** A query over all calls, which is too slow to reload for each new one. */
export abstract class ThrottledQuery extends LiveQuery {
  private nextLoadAt = 0;

  protected abstract read(): Promise<void>;

  protected async load(): Promise<void> {
    const start = performance.now();
    await this.read();
    this.nextLoadAt = start + (performance.now() - start) * (1 + COOLDOWN_FACTOR);
  }

  protected cooldown(): Promise<void> {
    return sleep(this.nextLoadAt - performance.now());
  }

  protected override async apply(): Promise<void> {
    await this.cooldown();
    if (this.isWatched) await this.load();
  }
}
