import type { Displaced } from '../../model/records/displaced.js';
import { coalesce } from '../../util/coalesce.js';
import { Demand, tracked } from '../../util/signals.js';
import type { SyncStore } from '../../store/sync/sync-store.js';
import type { Core } from '../core.js';
import { service } from '../service.js';

const NONE: Displaced = { records: [], ignored: [] };

/** The values that outside edits of the records file overwrote, which the user can restore. */
export class DisplacedChanges {
  @tracked private displaced: Displaced = NONE;

  private readonly demand = new Demand(() => {
    const load = (): void => void this.load().catch(this.core.report);
    load();
    return this.core.store.subscribe(({ displaced, deletions }) => (displaced || deletions) && load());
  });

  private readonly load = coalesce(async () => void (this.displaced = await this.core.store.sync.displaced()));

  constructor(private readonly core: Core) {}

  get current(): Displaced {
    this.demand.join();
    return this.displaced;
  }

  /** Restores the values of one record, or of all. */
  writeBack(id?: string): Promise<void> {
    return this.betweenSyncs((store) => store.writeBack(id));
  }

  discard(): Promise<void> {
    return this.betweenSyncs((store) => store.discardDisplaced());
  }

  private betweenSyncs(job: (store: SyncStore) => Promise<void>): Promise<void> {
    const { store } = this.core;
    return store.exclusively('sync', () => job(store.sync));
  }
}

export const displacedChangesOf = service('displaced', 'history', (core) => new DisplacedChanges(core));
