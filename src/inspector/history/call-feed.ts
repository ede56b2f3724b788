import type { CallFilter, CallSort } from '../../model/calls/call-filter.js';
import { messageOf } from '../../util/errors.js';
import type { RecordSummary } from '../../model/types.js';
import { callPages, type Change } from '../../store/reader.js';
import { Revision, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { CallPager } from './call-pager.js';
import { LiveQuery } from './live-query.js';

const CACHED_ROWS = 600;
const PATCH_LIMIT = 2000;

/** The matching calls, newest first. It holds all ids (for a source, those scrolled to), and caches recent rows. */
export class CallFeed extends LiveQuery {
  @tracked ids: string[] = [];
  /** More ids may follow. */
  @tracked isSearching = true;
  /** A source has more pages, which load as the last rows are drawn. */
  @tracked hasMore = false;
  /** How many there are in all, if a source says so. */
  @tracked total?: number;
  private pager?: CallPager;
  private readonly rows = new Map<string, RecordSummary>();
  private readonly rowsRevision = new Revision();
  private wanted = new Set<string>();

  constructor(
    core: Core,
    readonly filter: CallFilter,
    /** Calls that stay listed even if they stop matching, such as one that is being rated. */
    readonly held: ReadonlySet<string> = new Set(),
    /** Only for a source that applies it. */
    readonly sort?: CallSort,
  ) {
    super(core);
  }

  /** A call's row. If it is not cached it is loaded, and the view that asked renders again. */
  row(id: string): RecordSummary | undefined {
    this.rowsRevision.read();
    this.pager?.onRowDrawn(id);
    const row = this.rows.get(id);
    if (row) {
      // Moving it to the end keeps rows in order of use.
      this.rows.delete(id);
      this.rows.set(id, row);
    } else if (!this.wanted.has(id) && this.wanted.add(id).size === 1) queueMicrotask(() => void this.loadWanted());
    return row;
  }

  protected async load(): Promise<void> {
    if (this.core.source) return (this.pager ??= new CallPager(this.core.reader, this)).refresh();
    // The first search shows its hits as they come. A later one keeps the old list, and the scroll position, till it ends.
    const streams = this.isSearching;
    let found: string[] = [];
    for await (const page of callPages(this.core.reader, this.filter)) {
      if (!this.isWatched) return;
      if (!found.length) await this.readRows(page.slice(0, 40));
      found = found.concat(page);
      if (!streams) continue;
      this.ids = found;
      this.isLoaded = true;
    }
    await this.readRows([...this.rows.keys()]);
    this.ids = found;
    this.isSearching = false;
  }

  protected override async apply(changes: Change[]): Promise<void> {
    if (this.pager) return this.pager.apply(changes);
    const touched = new Set(changes.flatMap(({ calls }) => [...calls]));
    if (touched.size > PATCH_LIMIT || !(await this.patch(touched))) await this.load();
  }

  /** Updates the touched calls in place. Gives up when a new one belongs anywhere but on top. */
  private async patch(touched: Set<string>): Promise<boolean> {
    const { reader } = this.core;
    const heldIds = [...touched].filter((id) => this.held.has(id));
    const [matching, held] = await Promise.all([
      reader.matchCalls([...touched], this.filter),
      heldIds.length ? reader.matchCalls(heldIds, {}) : heldIds,
    ]);
    const added = new Set(matching);
    const kept = this.ids.filter((id) => !touched.has(id) || added.delete(id) || held.includes(id));
    const onTop = [...added];
    const [oldestAdded, top] = [onTop.at(-1), kept[0]];
    if (oldestAdded && top && (await reader.matchCalls([oldestAdded, top], {}))[1] !== top) return false;
    await this.readRows([...[...touched].filter((id) => this.rows.has(id)), ...onTop.slice(0, 40)]);
    if (onTop.length || kept.length < this.ids.length) this.ids = onTop.concat(kept);
    return true;
  }

  async readRows(ids: string[]): Promise<void> {
    const rows = await this.core.reader.callRows(ids);
    for (const row of rows) this.rows.set(row.latest.id, row);
    for (const id of this.rows.keys()) {
      if (this.rows.size <= CACHED_ROWS) break;
      this.rows.delete(id);
    }
    if (rows.length) this.rowsRevision.changed();
  }

  private async loadWanted(): Promise<void> {
    const ids = [...this.wanted];
    this.wanted = new Set();
    try {
      await this.readRows(ids);
    } catch (error) {
      this.error = messageOf(error);
    }
  }
}
