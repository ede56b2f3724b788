import PQueue from 'p-queue';

/** Says whether it went well. If not, it is done again alone, and then knows that it is. */
type Work = (isAlone: boolean) => Promise<boolean>;

const URGENT = Number.MAX_SAFE_INTEGER;

/** Works on several items at once, for as long as they are not seen to get in each other's way. */
export class Lanes {
  private readonly queue: PQueue;
  private readonly errors: unknown[] = [];
  private readonly again = new Set<Work>();

  constructor(width: number) {
    this.queue = new PQueue({ concurrency: width });
  }

  /** Work that calls `release` goes on in its lane, and from then on only `finish` waits for it. */
  async each<T>(items: T[], work: (item: T, isAlone: boolean, release: () => void) => Promise<boolean>): Promise<void> {
    const start = (item: T): Promise<boolean> =>
      new Promise(
        (resolve) => void this.add((isAlone) => work(item, isAlone, () => resolve(true)), URGENT).then(resolve),
      );
    const wentWell = await Promise.all(items.map(start));
    if (wentWell.includes(false)) await this.finish();
  }

  /** Queues work for the lanes that `each` leaves free, the longest first. Only `finish` waits for it. */
  beside(work: Work, length = 0): void {
    void this.add(work, length);
  }

  /** No item is left running behind an error, since each may hold a process. */
  async finish(): Promise<void> {
    await this.queue.onIdle();
    if (this.errors.length) throw this.errors[0];
    let mended = 0;
    for (const work of this.again) mended += Number(await work(true));
    this.again.clear();
    if (mended > 1) this.queue.concurrency = 1;
  }

  private add(work: Work, priority: number): Promise<boolean> {
    // Listed now, so that retries keep the order of the items.
    this.again.add(work);
    const guarded = async (): Promise<boolean> => {
      if (this.errors.length) return false;
      const isAlone = this.queue.concurrency === 1;
      try {
        return ((await work(isAlone)) || isAlone) && this.again.delete(work);
      } catch (error) {
        this.errors.push(error);
        return false;
      }
    };
    return this.queue.add(guarded, { priority });
  }
}
