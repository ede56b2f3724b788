import { TRAFFIC_FOLDER } from '../../project/paths.js';
import { LOG_EXTENSION } from '../../project/traffic/format.js';
import type { NodeFiles } from '../node-files.js';

const KEPT_LOGS = 100;
const KEPT_BYTES = 500_000_000;
/** A log touched this recently belongs to a running tap, or to one that the panel has not read to its end. */
const RECENT_MS = 60_000;

/** Removes the oldest logs past the limits. Several taps may do this at once. */
export async function pruneLogs(files: NodeFiles): Promise<void> {
  const names = (await files.list(TRAFFIC_FOLDER)).filter((name) => name.endsWith(LOG_EXTENSION));
  const found = await Promise.all(
    names.map(async (name) => {
      const path = `${TRAFFIC_FOLDER}/${name}`;
      const stat = await files.stat(path);
      return stat ? [{ path, ...stat }] : [];
    }),
  );
  const newestFirst = found.flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
  let bytes = 0;
  for (const [index, { path, size, modifiedAt }] of newestFirst.entries()) {
    bytes += size;
    if ((index >= KEPT_LOGS || bytes > KEPT_BYTES) && Date.now() - modifiedAt > RECENT_MS) await files.remove(path);
  }
}
