import { coalesce } from '../util/coalesce.js';
import { isUnsavedCallsKey } from './unsaved-calls.js';
import type { Retention, Store } from './store.js';
import { HEARTBEAT_MS, sessionLock } from './live-session.js';

const SETTLE_MS = 500;
/** Fewer calls are read quickly enough as they are. */
export const WORTH_DIGESTING = 2000;
const CALLS_PER_DIGEST = 500;
/** Delayed, so that the first rows are read before any digest is built. */
const FIRST_DIGEST_MS = 2000;
/** Browsers slow a hidden tab's timers to one a minute, so a few missed heartbeats prove nothing. */
const SILENCE_MS = HEARTBEAT_MS * 5;

/** The store's background work, which any open tab does: final deletions, crashed sessions, retention and digests. */
export function startHousekeeping(
  store: Store,
  retention: () => Partial<Retention>,
  report: (error: unknown) => void,
  signal?: AbortSignal,
): void {
  let eraseTimer: ReturnType<typeof setTimeout> | undefined;
  const erase = coalesce(async () => {
    const next = await store.eraseDue(Date.now());
    clearTimeout(eraseTimer);
    if (next !== undefined) eraseTimer = setTimeout(() => void erase().catch(report), next - Date.now());
  });

  const watched = new Set<string>();
  async function closeWhenAbandoned(id: string): Promise<void> {
    watched.add(id);
    const since = Date.now();
    await store.lock(sessionLock(id), async () => {
      // If the lock was free already, the tab closed at some unknown earlier time.
      const endedAt = Date.now() - since > 1000 ? Date.now() : undefined;
      await store.recoverUnsaved();
      await store.closeAbandoned(id, endedAt);
    });
    watched.delete(id);
  }

  let mayHaveUnwatched = true;
  let prunedTo: Partial<Retention> | undefined;
  const tidy = coalesce(async () => {
    const scans = mayHaveUnwatched;
    mayHaveUnwatched = !store.hasLocks();
    for (const { id, source, endedAt, seenAt } of scans ? await store.sessions() : []) {
      if (source !== 'live' || endedAt !== null || watched.has(id)) continue;
      if (store.hasLocks() || Date.now() - seenAt > SILENCE_MS) closeWhenAbandoned(id).catch(report);
    }
    await store.exclusively('retention', () => store.prune((prunedTo = retention())));
  });

  const digest = coalesce(() => store.buildDigests(WORTH_DIGESTING));
  let undigested = 0;

  let tidyTimer: ReturnType<typeof setTimeout> | undefined;
  const unsubscribe = store.subscribe((change) => {
    if (change.deletions) erase().catch(report);
    mayHaveUnwatched ||= [...change.sessions].some((id) => !watched.has(id));
    // A change to an older call invalidates its whole digest.
    undigested += change.calls.size * (change.rated || change.deletions ? CALLS_PER_DIGEST / 10 : 1);
    if (undigested >= CALLS_PER_DIGEST) {
      undigested = 0;
      digest().catch(report);
    }
    // One more call in a known session, within the same limits, leaves nothing to tidy.
    if (change.onlyCall && !change.overflows && !mayHaveUnwatched && prunedTo === retention()) return;
    tidyTimer ??= setTimeout(() => {
      tidyTimer = undefined;
      tidy().catch(report);
    }, SETTLE_MS);
  });
  const heartbeat = store.hasLocks() ? undefined : setInterval(() => void tidy().catch(report), HEARTBEAT_MS);
  signal?.addEventListener('abort', () => {
    unsubscribe();
    clearInterval(heartbeat);
  });
  const collect = (): Promise<void> => store.recoverUnsaved().catch(report);
  addEventListener('storage', ({ key, newValue }) => void (isUnsavedCallsKey(key) && newValue && collect()), {
    signal,
  });
  setTimeout(() => void digest().catch(report), FIRST_DIGEST_MS);
  collect().then(erase).then(tidy).catch(report);
}
