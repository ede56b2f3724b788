import type { CallFilter } from '../../model/calls/call-filter.js';
import { recordIdOf } from '../../model/calls/call.js';
import { messageOf } from '../../util/errors.js';
import type { RecordSummary } from '../../model/types.js';
import { findCalls, keepMatching } from '../../store/idb/call-search.js';
import type { Change } from '../../store/idb/ledger.js';
import { isPresent } from '../../store/idb/records.js';
import type { Reading } from '../../store/idb/schema.js';
import type { Core } from '../core.js';
import { LiveQuery } from './live-query.js';

const CACHED_ROWS = 600;
const PATCH_LIMIT = 2000;

/** A call as a row: its record, with that call in the place of the latest. */
async function rowOf(tx: Reading, id: string): Promise<RecordSummary | undefined> {
  const latest = await tx.objectStore('calls').get(id);
  if (!latest) return undefined;
  const [first, review] = await Promise.all([
    latest.rerunOf ? tx.objectStore('calls').get(latest.rerunOf) : latest,
    tx.objectStore('reviews').get(recordIdOf(latest)),
  ]);
  return first && { id: first.id, first, latest, review };
}

/** The calls that pass a filter, newest first. It holds every id, but only the rows that were asked for lately. */
export class CallFeed extends LiveQuery {
  ids: string[] = [];
  /** More ids may follow. */
  isSearching = true;
  private readonly rows = new Map<string, RecordSummary>();
  private wanted = new Set<string>();

  constructor(
    core: Core,
    readonly filter: CallFilter,
    /** Calls that stay listed when a change takes them out of the filter, such as one that is being rated. */
    private readonly held: ReadonlySet<string> = new Set(),
  ) {
    super(core);
  }

  /** A call's row. If it is not at hand it is loaded, and subscribers hear of it. */
  row(id: string): RecordSummary | undefined {
    const row = this.rows.get(id);
    if (row) {
      // Moving it to the end keeps rows in order of use.
      this.rows.delete(id);
      this.rows.set(id, row);
    } else if (!this.wanted.has(id) && this.wanted.add(id).size === 1) queueMicrotask(() => void this.loadWanted());
    return row;
  }

  protected concerns({ calls }: Change): boolean {
    return calls.size > 0;
  }

  protected async load(): Promise<void> {
    // The first search shows its hits as they come. A later one keeps the old list, and the scroll position, till it ends.
    const streams = this.isSearching;
    let found: string[] = [];
    for await (const page of findCalls(this.core.db, this.filter)) {
      if (!this.isWatched) return;
      if (!page.length) continue;
      if (!found.length) await this.core.db.read((tx) => this.readRows(tx, page.slice(0, 40)));
      found = found.concat(page);
      if (!streams) continue;
      this.ids = found;
      this.isLoaded = true;
      this.emit();
    }
    await this.core.db.read((tx) => this.readRows(tx, [...this.rows.keys()]));
    this.ids = found;
    this.isSearching = false;
  }

  protected override async apply(changes: Change[]): Promise<void> {
    const touched = new Set(changes.flatMap(({ calls }) => [...calls]));
    if (touched.size > PATCH_LIMIT || !(await this.core.db.read((tx) => this.patch(tx, touched)))) await this.load();
  }

  /** Updates the touched calls in place. Gives up when a new one belongs anywhere but on top. */
  private async patch(tx: Reading, touched: Set<string>): Promise<boolean> {
    const store = tx.objectStore('calls');
    const calls = (await Promise.all([...touched].map((id) => store.get(id)))).filter(isPresent);
    const added = new Map((await keepMatching(tx, calls, this.filter)).map((call) => [call.id, call]));
    const heldCalls = calls.filter(({ id }) => this.held.has(id));
    const held = new Set((await keepMatching(tx, heldCalls, {})).map(({ id }) => id));
    const kept = this.ids.filter((id) => !touched.has(id) || added.delete(id) || held.has(id));
    const top = kept[0] === undefined ? undefined : await store.get(kept[0]);
    const newer = [...added.values()].sort((a, b) => a.order - b.order);
    if (top && newer.some(({ order }) => order > top.order)) return false;
    const onTop = newer.map(({ id }) => id);
    await this.readRows(tx, [...[...touched].filter((id) => this.rows.has(id)), ...onTop.slice(0, 40)]);
    if (onTop.length || kept.length < this.ids.length) this.ids = onTop.concat(kept);
    return true;
  }

  private async readRows(tx: Reading, ids: string[]): Promise<boolean> {
    const rows = (await Promise.all(ids.map((id) => rowOf(tx, id)))).filter(isPresent);
    for (const row of rows) this.rows.set(row.latest.id, row);
    for (const id of this.rows.keys()) {
      if (this.rows.size <= CACHED_ROWS) break;
      this.rows.delete(id);
    }
    return rows.length > 0;
  }

  private async loadWanted(): Promise<void> {
    const ids = [...this.wanted];
    this.wanted = new Set();
    try {
      if (await this.core.db.read((tx) => this.readRows(tx, ids))) this.emit();
    } catch (error) {
      const isNews = this.error === undefined;
      this.error = messageOf(error);
      if (isNews) this.emit();
    }
  }
}
