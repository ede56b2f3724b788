import type { CallFilter, CallSort } from '../../model/calls/call-filter.js';
import type { CallPage, Change, StoreReader } from '../../store/reader.js';
import { messageOf } from '../../util/errors.js';
import { batch } from '../../util/signals.js';
import { sleep } from '../../util/async.js';

/** The next page is asked for when one of this many last rows is drawn. */
const PREFETCH_ROWS = 20;
/** A search waits for a pause in the typing. */
const TYPING_MS = 150;
const MAX_EMPTY_PAGES = 200;

/** The list that a pager fills. */
export interface PagedList {
  readonly filter: CallFilter;
  readonly sort?: CallSort;
  readonly held: ReadonlySet<string>;
  /** Aborted when no view shows the list. */
  readonly unwanted: AbortSignal;
  ids: string[];
  total?: number;
  hasMore: boolean;
  isSearching: boolean;
  error?: string;
  readRows(ids: string[]): Promise<void>;
}

/** The cursor that reloads a row's page, and the refresh in which that page was last read. */
interface PageOfRow {
  cursor?: string;
  refresh: number;
}

/** Loads a list from a host's source a page at a time, and only as far as it is scrolled. */
export class CallPager {
  private readonly pages = new Map<string, PageOfRow>();
  private next?: string;
  private asked = 0;
  private shown = 0;
  private isExtending = false;

  constructor(
    private readonly reader: StoreReader,
    private readonly list: PagedList,
  ) {}

  /** Reads the top again. It does not wait, so that a request which hangs delays no later one. */
  refresh(): void {
    const turn = ++this.asked;
    this.attempt(
      () => this.readTop(turn),
      () => turn > this.shown,
    );
  }

  /** Applies this page's own changes: its reviews, and its calls, which the backend may now have too. */
  async apply(changes: Change[]): Promise<void> {
    const touched = [...new Set(changes.flatMap(({ calls }) => [...calls]))];
    const listed = touched.filter((id) => this.pages.has(id));
    await this.list.readRows(listed);
    const mayHaveNew = changes.some(({ calls, reviewed }) => !reviewed && [...calls].some((id) => !this.pages.has(id)));
    if (mayHaveNew || (this.list.filter.rating && changes.some(({ rated }) => rated))) this.refresh();
  }

  /** Called for each row that is drawn. Reloads its page if that is stale, and loads the next page near the end. */
  onRowDrawn(id: string): void {
    const { list, next } = this;
    if (list.error) return;
    const origin = this.pages.get(id);
    if (origin && origin.refresh < this.shown) {
      origin.refresh = this.shown;
      this.attempt(() => this.readPage(origin.cursor));
    }
    if (next === undefined || this.isExtending || !list.ids.includes(id, -PREFETCH_ROWS)) return;
    this.isExtending = true;
    this.attempt(() => this.extend(next).finally(() => (this.isExtending = false)));
  }

  private async readTop(turn: number): Promise<void> {
    const { list, pages } = this;
    if (list.filter.search && turn === 1) await sleep(TYPING_MS);
    const page = await this.readPage(undefined);
    if (turn < this.shown) return;
    this.shown = turn;
    const top = new Set(page.ids);
    // The pages that were scrolled through stay, if the new first page overlaps them.
    const joint = page.cursor === undefined ? -1 : list.ids.indexOf(page.ids.at(-1) ?? '');
    const rest = joint === -1 ? [] : list.ids.slice(joint + 1).filter((id) => !top.has(id));
    const ids = [...page.ids, ...rest];
    const pushedDown = { cursor: page.cursor, refresh: 0 };
    for (const id of rest) if (pages.get(id)?.cursor === undefined) pages.set(id, pushedDown);
    const origin = { refresh: turn };
    // An open row stays when its rating takes it out of the filter.
    const stays = (id: string): boolean => Boolean(list.filter.rating) && list.held.has(id) && !ids.includes(id);
    for (const [at, id] of list.ids.entries()) if (stays(id)) ids.splice(at, 0, id);
    if (!rest.length) {
      pages.clear();
      this.next = page.cursor;
    }
    for (const id of ids) if (top.has(id) || !pages.has(id)) pages.set(id, origin);
    this.show(ids, page.total);
  }

  private async extend(cursor: string): Promise<void> {
    const { list, pages, shown } = this;
    const page = await this.readPage(cursor, (id) => !pages.has(id));
    // A refresh has begun the list anew meanwhile.
    if (this.next !== cursor) return void (list.ids = [...list.ids]);
    const origin = { cursor, refresh: shown };
    const added = page.ids.filter((id) => !pages.has(id));
    for (const id of added) pages.set(id, origin);
    this.next = page.cursor;
    this.show([...list.ids, ...added], list.total ?? page.total);
  }

  /** The first page from `cursor` on that has a wanted call, with its rows loaded. */
  private async readPage(cursor: string | undefined, isWanted = (_id: string): boolean => true): Promise<CallPage> {
    const { filter, sort, unwanted } = this.list;
    let page: CallPage = { ids: [], cursor };
    for (let tries = 0; tries < MAX_EMPTY_PAGES; tries++) {
      const next = await this.reader.findCalls(filter, page.cursor, unwanted, sort);
      page = { ...next, total: page.total ?? next.total };
      if (page.cursor !== undefined && !page.ids.some(isWanted)) continue;
      await this.list.readRows(page.ids);
      return page;
    }
    throw new Error(`The source's listCalls gave ${MAX_EMPTY_PAGES} pages in a row without a new call.`);
  }

  private show(ids: string[], total: number | undefined): void {
    const hasMore = this.next !== undefined;
    batch(() => Object.assign(this.list, { ids, total, hasMore, isSearching: false, error: undefined }));
  }

  private attempt(work: () => Promise<unknown>, matters = (): boolean => true): void {
    const { unwanted } = this.list;
    // Not at once: a row is drawn in a render, which must not come to depend on what the work reads.
    Promise.resolve()
      .then(work)
      .catch((error: unknown) => {
        if (!unwanted.aborted && matters()) this.list.error = messageOf(error);
      });
  }
}
