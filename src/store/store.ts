import type { CallFilter } from '../model/calls/call-filter.js';
import type { Measure } from '../model/calls/measure.js';
import type {
  CallWithBody,
  HostReview,
  InspectorRecord,
  Rating,
  Review,
  Session,
  StoredDefinition,
} from '../model/types.js';
import type { TrafficPositions } from '../project/traffic/reader.js';
import type { KnownToolsStore } from './known-tools.js';
import type { StoreReader } from './reader.js';
import type { IgnoreEdit } from '../model/compare/ignored.js';
import type { SyncStore } from './sync/sync-store.js';

/** A session without its totals, which the store keeps. */
export type SessionDetails = Omit<Session, 'calls' | 'tokens'>;

/** A tab's session as it is now, with calls that began or ended. */
export interface SessionUpdate {
  session: SessionDetails;
  calls: CallWithBody[];
  /** By hash, at least those that the session and the calls point to. */
  definitions?: ReadonlyMap<string, StoredDefinition>;
  /** First calls that were never saved, which need no lookup. */
  newIds?: ReadonlySet<string>;
}

/** A call from a host or an exported file, with what it says of its session. */
export interface CallToImport extends CallWithBody {
  clientName?: string;
  /** Null while the session is active. Left out, it ends with its last call. */
  sessionEndedAt?: number | null;
  review?: HostReview;
}

/** The one project folder that a store belongs to. It outlives unlinking, so that linking another still asks. */
export interface Binding {
  name: string;
  id?: string;
  handle?: FileSystemDirectoryHandle;
  unlinked?: boolean;
}

export interface Retention {
  /** The newest this many sessions are kept, those with calls first; 100 by default. */
  maxSessions: number;
  /** 100,000 by default. */
  maxUnratedCalls: number;
  /** The most text in unrated calls' bodies; 500 MB by default. */
  maxUnratedBytes: number;
}

/** What the limits took. */
export interface Pruned {
  calls: number;
  sessions: number;
}

export const DEFAULT_RETENTION: Retention = { maxSessions: 100, maxUnratedCalls: 100_000, maxUnratedBytes: 500e6 };

/** One named history, shared by every tab of an origin. Unless it says otherwise, a write saves all or nothing. */
export interface Store extends StoreReader {
  saveSession(update: SessionUpdate): Promise<void>;
  /** For a page that is closing, and cannot wait. The update shows once any tab has called `collectParted`. */
  saveOnParting(update: SessionUpdate): void;
  collectParted(): Promise<void>;
  /** Closes a session whose tab is gone, and fails the calls that it left running. */
  closeAbandoned(sessionId: string, endedAt?: number): Promise<void>;
  /** Takes calls with distinct ids, oldest first. Skips deleted ones, and known ones unless `replace`. Says how many it stored. */
  importCalls(calls: CallToImport[], replace?: boolean): Promise<number>;

  /** Judges the latest answer. A newly flagged record goes last. A comment left out stays as it is. */
  rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord>;
  /** Gives a record back the rating of an earlier review, with its rank and its judged call. */
  restoreRating(earlier: Review): Promise<void>;
  comment(id: string, comment: string): Promise<void>;
  /** Moves a flagged record in front of another, or to the end. */
  moveFlagged(id: string, beforeId: string | undefined): Promise<void>;
  ignoreField(edit: IgnoreEdit): Promise<void>;

  /** Hides records until `eraseAt`. The deletion is stored, so it holds even if the tab closes first. */
  hide(ids: string[], eraseAt: number): Promise<void>;
  restore(ids: string[]): Promise<void>;
  /** Erases the records whose time for undo is over. Returns when the next one is due. */
  eraseDue(now: number): Promise<number | undefined>;
  /**
   * Remembers these limits, and brings the store within all that it remembers, in several short writes.
   * Call it inside `exclusively('retention', …)`.
   */
  prune(limits: Partial<Retention>): Promise<Pruned>;

  /** Those of every call that passes the filter, but for its search. Newest first. */
  measures(filter: CallFilter): Promise<Measure[]>;
  /** Brings up to date what makes `measures` and searches quick in a large store. Both are right without it. */
  digest(): Promise<void>;

  /** Its code comes with that for servers. */
  knownTools(): Promise<KnownToolsStore>;

  /** Empties the store, its link to a folder included. No file is touched. */
  erase(): Promise<void>;

  binding(): Promise<Binding | undefined>;
  /** For another folder than before, the next sync sends all that the store has. */
  bind(binding: Binding, isAnotherFolder?: boolean): Promise<void>;
  /** Whether the sync store may have anything displaced to list. */
  hasDisplaced(): Promise<boolean>;
  /** Its code loads on first use. */
  syncStore(): Promise<SyncStore>;
  trafficPositions(): Promise<TrafficPositions | undefined>;
  /** Saves calls from a traffic log together with their place in it. */
  saveTraffic(
    session: SessionDetails | undefined,
    calls: CallWithBody[],
    positions: TrafficPositions,
    definitions?: StoredDefinition[],
  ): Promise<void>;

  /** False on a plain `http://` page, and for a store in memory. */
  readonly hasLocks: boolean;
  /** Runs `job` after the jobs with the same purpose: those of every tab, or without locks, of this one. */
  exclusively<T>(purpose: string, job: () => Promise<T>): Promise<T>;
}
