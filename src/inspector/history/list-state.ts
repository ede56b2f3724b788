import { type CallFilter, type CallSort, checkFilter } from '../../model/calls/call-filter.js';
import { messageOf } from '../../util/errors.js';
import { tracked, untracked } from '../../util/signals.js';
import type { FilterRequest, SharedFilter } from './shared-filter.js';

/** Called for changes that the user or another tag made. */
export interface ListEvents {
  filtered(filter: CallFilter): void;
  /** Returns false if the host shows the call itself. */
  selected(id: string | null): boolean;
}

/** The filter, order and selection of one list of calls, which both its host and its user can set. */
export class ListState {
  @tracked filter: CallFilter = Object.freeze({});
  /** Why the host's filter was refused. Nothing is listed meanwhile. */
  @tracked fault?: string;
  @tracked sort?: CallSort;
  @tracked selected: string | null = null;
  readonly opened = new Set<string>();
  /** The selected call is to be scrolled to, once it is listed. */
  mustReveal = false;
  /** The selected call is shown even if the list lacks it. */
  isLinked = false;
  /** The host set a filter, so the session that the tags share does not apply. */
  private hasHostFilter = false;
  /** The host's last filter that was not just the user's, handed back. */
  private hostFilter: CallFilter = {};
  /** The host set `session`. It holds until the user picks another in this list. */
  private isPinned = false;
  private shared?: SharedFilter;
  private followed?: FilterRequest;

  constructor(private readonly events: ListEvents) {}

  /** A host may name a session before it has imported it. */
  get isSessionGiven(): boolean {
    return this.hasHostFilter || this.isPinned;
  }

  setHostFilter(given: unknown): void {
    try {
      const filter = checkFilter(given);
      const { session } = this.filter;
      this.fault = undefined;
      this.hasHostFilter = given !== undefined && given !== null;
      this.isPinned &&= !filter.session || filter.session === session;
      if (this.set({ ...filter, ...(this.isPinned && { session }) })) this.hostFilter = filter;
    } catch (error) {
      this.fault = messageOf(error);
    }
  }

  setHostSession(id: string | undefined): void {
    // A host that hands back what the user picked has pinned nothing.
    if (id === this.filter.session && id === this.shared?.session) return;
    this.isPinned = Boolean(id);
    this.set({ ...this.filter, session: id });
  }

  setHostSelected(id: string | null): void {
    if (id === this.selected) return;
    if (this.selected !== null) this.opened.delete(this.selected);
    if (id !== null) this.opened.add(id);
    this.mustReveal = this.isLinked = id !== null;
    this.selected = id;
  }

  /** Sets the filter for the user. */
  setUserFilter(filter: CallFilter): void {
    if (filter.session !== this.filter.session) {
      this.isPinned = false;
      if (this.shared) this.shared.session = filter.session;
    }
    this.isLinked = false;
    this.fault = undefined;
    if (this.set(filter)) this.events.filtered(this.filter);
  }

  order(sort: CallSort | undefined): void {
    this.sort = sort;
    this.mustReveal = false;
  }

  /** Returns whether the row is open now. */
  toggle(id: string, isOpen: boolean): boolean {
    const { selected } = this;
    this.opened[isOpen ? 'add' : 'delete'](id);
    if (isOpen === (id === selected)) return isOpen;
    this.mustReveal = this.isLinked = false;
    if (this.events.selected((this.selected = isOpen ? id : null))) return isOpen;
    this.opened.delete(id);
    this.selected = selected;
    return false;
  }

  /** Goes from a filtered or sorted row to the calls that were made around it. */
  showInContext(id: string, session: string | undefined): void {
    this.toggle(id, true);
    this.sort = undefined;
    this.setUserFilter({ session });
    this.mustReveal = this.isLinked = true;
  }

  /** The history was erased or replaced. What the user searched for and opened goes with it. */
  forget(): void {
    const { fault, isLinked } = this;
    this.setUserFilter({ ...this.hostFilter, ...(this.isPinned && { session: this.filter.session }) });
    Object.assign(this, { fault, isLinked });
    if (this.selected !== null && !this.isLinked) this.toggle(this.selected, false);
    for (const id of this.opened) if (id !== this.selected) this.opened.delete(id);
  }

  /** Applies the requests of other tags. If called in a render, their next request causes another render. */
  follow(shared: SharedFilter): void {
    const { request, session } = shared;
    untracked(() => {
      const isFirst = shared !== this.shared;
      const isAsked = request && request !== this.followed && !(isFirst && (request.isApplied || this.hasHostFilter));
      this.shared = shared;
      this.followed = request;
      let next = this.isSessionGiven ? this.filter : { ...this.filter, session };
      if (isAsked) {
        request.isApplied = true;
        next = { ...(!request.isWhole && next), ...request.parts, ...(this.isPinned && { session: next.session }) };
        this.sort = request.sort;
      }
      const hasChanged = this.set(next);
      if (hasChanged) this.isLinked = false;
      if (isFirst && (this.hasHostFilter || Object.keys(this.filter).length)) shared.latest = this.filter;
      if (hasChanged && (isAsked || !isFirst)) this.events.filtered(this.filter);
    });
  }

  /** Returns whether the filter changed. */
  private set(given: CallFilter): boolean {
    const filter = Object.freeze(checkFilter(given));
    if (JSON.stringify(filter) === JSON.stringify(this.filter)) return false;
    this.filter = filter;
    this.mustReveal = this.selected !== null;
    if (this.shared) this.shared.latest = filter;
    return true;
  }
}
