import pMap from 'p-map';

/** Works on several items at once, for as long as they are not seen to get in each other's way. */
export class Lanes {
  constructor(private width: number) {}

  /** `work` says whether it went well. An item that did not is done again alone, and then knows that it is. */
  async each<T>(items: T[], work: (item: T, isAlone: boolean) => Promise<boolean>): Promise<void> {
    const isAlone = this.width === 1 || items.length === 1;
    const again: T[] = [];
    const errors: unknown[] = [];
    // No item is left running behind an error, since each may hold a process.
    const guarded = async (item: T): Promise<void> => {
      if (!errors.length && !(await work(item, isAlone).catch((error: unknown) => errors.push(error))))
        again.push(item);
    };
    await pMap(items, guarded, { concurrency: this.width });
    if (errors.length) throw errors[0];
    let mended = 0;
    for (const item of isAlone ? [] : items.filter((it) => again.includes(it)))
      mended += Number(await work(item, true));
    if (mended > 1) this.width = 1;
  }
}
