import { coalesce } from '../../util/coalesce.js';
import type { Database } from './database.js';
import { eraseDue } from './deletions.js';
import { HEARTBEAT_MS, sessionLock } from '../live-session.js';
import { applyRetention, isRetentionDue, limitsOf, type Retention } from './retention.js';
import { allSessions, closeAbandoned } from './sessions.js';

const SETTLE_MS = 500;
/** Browsers slow a hidden tab's timers to one a minute, so a few missed heartbeats prove nothing. */
const SILENCE_MS = HEARTBEAT_MS * 5;

/** The store's background work, which any open tab does: final deletions, crashed sessions and retention. */
export function keepHouse(db: Database, retention: () => Partial<Retention>, report: (error: unknown) => void): void {
  let eraseTimer: ReturnType<typeof setTimeout> | undefined;
  const erase = coalesce(async () => {
    const next = await db.write((ledger) => eraseDue(ledger, Date.now()));
    clearTimeout(eraseTimer);
    if (next !== undefined) eraseTimer = setTimeout(() => void erase().catch(report), next - Date.now());
  });

  const watched = new Set<string>();
  async function closeWhenAbandoned(id: string): Promise<void> {
    watched.add(id);
    const since = Date.now();
    await db.exclusively(sessionLock(id), () => {
      // A lock that was free at once was dropped at some unknown earlier time.
      const endedAt = Date.now() - since > 1000 ? Date.now() : undefined;
      return db.write((ledger) => closeAbandoned(ledger, id, endedAt));
    });
    watched.delete(id);
  }

  const tidy = coalesce(async () => {
    const [sessions, isDue] = await db.read(async (tx) => {
      const all = await allSessions(tx);
      return [all, await isRetentionDue(tx, retention(), all.length)] as const;
    });
    for (const { id, source, endedAt, seenAt } of sessions) {
      if (source !== 'live' || endedAt !== null || watched.has(id)) continue;
      if (db.hasLocks || Date.now() - seenAt > SILENCE_MS) closeWhenAbandoned(id).catch(report);
    }
    if (isDue) await db.exclusively('retention', async () => applyRetention(db, await limitsOf(db, retention())));
  });

  let tidyTimer: ReturnType<typeof setTimeout> | undefined;
  db.changes.subscribe((change) => {
    if (change.deletions) erase().catch(report);
    tidyTimer ??= setTimeout(() => {
      tidyTimer = undefined;
      tidy().catch(report);
    }, SETTLE_MS);
  });
  if (!db.hasLocks) setInterval(() => void tidy().catch(report), HEARTBEAT_MS);
  erase().then(tidy).catch(report);
}
