import { stat, statfs } from 'node:fs/promises';
import { TRAFFIC_FOLDER } from '../../project/paths.js';
import { LOG_EXTENSION } from '../../project/traffic/format.js';
import { formatSize, plural } from '../../util/format.js';
import type { NodeFiles } from '../node-files.js';
import { warn } from './warn.js';

const KEPT_LOGS = 100;
const KEPT_BYTES = 500_000_000;
/** Removing a log this small would make no room. */
const SMALL_BYTES = 1_000_000;
/** A log touched this recently belongs to a running tap, or to one that the panel has not read to its end. */
const RECENT_MS = 60_000;

/** A running session's log is never removed, so this is what keeps it from filling the disk. */
export async function checkRoom(file: string): Promise<void> {
  const { size } = await stat(file);
  if (size <= KEPT_BYTES) return;
  const { bavail, bsize } = await statfs(file);
  if (size > bavail * bsize) throw new Error('it is larger than the space left on its disk');
}

/** Keeps the newest logs that fit the limits, and says what it removed. Several taps may do this at once. */
export async function pruneLogs(files: NodeFiles): Promise<void> {
  const names = (await files.list(TRAFFIC_FOLDER)).filter((name) => name.endsWith(LOG_EXTENSION));
  const found = await Promise.all(
    names.map(async (name) => {
      const path = `${TRAFFIC_FOLDER}/${name}`;
      const facts = await files.stat(path);
      return facts ? [{ path, ...facts }] : [];
    }),
  );
  const kept = { logs: 0, bytes: 0 };
  const removed = { logs: 0, bytes: 0 };
  try {
    for (const { path, size, modifiedAt } of found.flat().sort((a, b) => b.modifiedAt - a.modifiedAt)) {
      const fits = kept.logs < KEPT_LOGS && (size <= SMALL_BYTES || kept.bytes + size <= KEPT_BYTES);
      if (!fits && Date.now() - modifiedAt <= RECENT_MS) continue;
      if (!fits) await files.remove(path);
      const total = fits ? kept : removed;
      total.logs++;
      total.bytes += size;
    }
  } finally {
    const what = `${plural(removed.logs, 'old log')} (${formatSize(removed.bytes)})`;
    const limits = `the newest ${KEPT_LOGS} that fit in ${formatSize(KEPT_BYTES)}`;
    if (removed.logs) warn(`Removed ${what} from ${TRAFFIC_FOLDER}, which keeps ${limits}.`);
  }
}
