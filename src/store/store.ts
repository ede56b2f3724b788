import type { CallFilter } from '../model/calls/call-filter.js';
import type { Measure } from '../model/calls/measure.js';
import type {
  CallWithBody,
  HostReview,
  InspectorRecord,
  Rating,
  RecordSummary,
  Review,
  Session,
  StoredDefinition,
} from '../model/types.js';
import type { TrafficPositions } from '../project/traffic/reader.js';
import type { KnownToolsStore } from './known-tools.js';
import type { StoreReader } from './reader.js';
import type { Evidence } from '../model/compare/evidence.js';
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
  sessionStartedAt?: number;
  /** Null while the session is active. Left out, it ends with its last call. */
  sessionEndedAt?: number | null;
  review?: HostReview;
}

/** The one project folder that a store belongs to. It outlives unlinking, so that linking another still asks. */
export interface FolderLink {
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

/** What pruning removed. */
export interface Pruned {
  calls: number;
  sessions: number;
}

export const DEFAULT_RETENTION: Retention = { maxSessions: 100, maxUnratedCalls: 100_000, maxUnratedBytes: 500e6 };

export interface SessionStore {
  /** Newest first. */
  sessions(): Promise<Session[]>;
  saveSession(update: SessionUpdate): Promise<void>;
  /** For a page that is closing, and cannot wait. The update shows once any tab has called `recoverUnsaved`. */
  saveOnPageHide(update: SessionUpdate): void;
  recoverUnsaved(): Promise<void>;
  /** Closes a session whose tab is gone, and fails the calls that it left running. */
  closeAbandoned(sessionId: string, endedAt?: number): Promise<void>;
  /** Takes calls with distinct ids, oldest first. Skips deleted ones, and known ones unless `replace`. Returns how many it stored. */
  importCalls(calls: CallToImport[], replace?: boolean): Promise<number>;
}

export interface ReviewStore {
  /** Judges the latest answer. A newly flagged record goes last. A comment left out stays as it is. */
  rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord>;
  /** Gives a record back the rating of an earlier review, with its rank and its judged call. */
  restoreRating(earlier: Review): Promise<void>;
  comment(id: string, comment: string): Promise<void>;
  /** Makes a record's review the one that its host has. */
  importReview(id: string, review: HostReview): Promise<void>;
  /** Moves a flagged record in front of another, or to the end. */
  moveFlagged(id: string, beforeId: string | undefined): Promise<void>;
  ignoreField(edit: IgnoreEdit): Promise<void>;
  /** The records that are rated Good, oldest first. */
  archived(): Promise<RecordSummary[]>;
}

/** What verdicts rest on, by call id. */
export interface EvidenceStore {
  evidence(callIds: string[]): Promise<Map<string, Evidence>>;
  saveEvidence(byCall: ReadonlyMap<string, Evidence>): Promise<void>;
}

export interface RemovalStore {
  /** Hides records until `eraseAt`. The deletion is stored, so it holds even if the tab closes first. */
  hide(ids: string[], eraseAt: number): Promise<void>;
  restore(ids: string[]): Promise<void>;
  /** Erases the records whose time for undo is over. Returns when the next one is due. */
  eraseDue(now: number): Promise<number | undefined>;
  /**
   * Stores these limits, and prunes to the stored limits in several short writes.
   * Call it inside `exclusively('retention', …)`.
   */
  prune(limits: Partial<Retention>): Promise<Pruned>;
  /** Empties the store, its link to a folder included. No file is touched. */
  erase(): Promise<void>;
}

export interface MetricsStore {
  /** Metrics of the matching calls, newest first. It takes no `search` and no `meta`. */
  metrics(filter: CallFilter): Promise<Measure[]>;
  /** Updates the digests that speed up metrics and searches, if the store has `minCalls` unrated calls. Both work without. */
  buildDigests(minCalls: number): Promise<void>;
}

export interface ProjectStore {
  folderLink(): Promise<FolderLink | undefined>;
  /** For another folder than before, the next sync sends all that the store has. */
  setFolderLink(folder: FolderLink, isAnotherFolder?: boolean): Promise<void>;
  readonly sync: SyncStore;
  trafficPositions(): Promise<TrafficPositions | undefined>;
  /** Saves calls from a traffic log together with their position in it. */
  saveTraffic(update: Partial<SessionUpdate>, positions: TrafficPositions): Promise<void>;
}

/** Locks hold across the tabs of an origin, or within this tab if `hasLocks` is false. */
export interface StoreLocks {
  /** False on a plain `http://` page, and for a store in memory. */
  hasLocks(): boolean;
  /** Runs `job` while it holds the lock of that name. */
  lock<T>(name: string, job: () => Promise<T>): Promise<T>;
  /** As `lock`, for a job that writes in several steps: `erase` waits for it too. Such jobs must not nest. */
  exclusively<T>(name: string, job: () => Promise<T>): Promise<T>;
}

/** One named history, shared by every tab of an origin. Unless it says otherwise, a write saves all or nothing. */
export interface Store
  extends StoreReader, SessionStore, ReviewStore, EvidenceStore, RemovalStore, MetricsStore, ProjectStore, StoreLocks {
  /** Cached tool lists. */
  readonly knownTools: KnownToolsStore;
}
