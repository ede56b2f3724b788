import { hasEnded } from '../../model/calls/outcome.js';
import { MAX_LINE_BYTES } from './format.js';
import { consume } from './lines.js';
import { type LogSource, readToLineEnd } from './log-source.js';
import { type LogPosition, LogProgress, type TrafficCall } from './position.js';

const TAIL_BYTES = 64_000;

/**
 * Reads the end of a long log first, so that its newest calls need not wait for the backlog. It saves no position: the
 * sequential read still visits every line, and reports faults and running calls.
 */
export class LogTail {
  /** The calls that it has delivered. Their earlier lines are stale. */
  readonly deliveredIds = new Set<string>();
  private offset = 0;

  constructor(private readonly name: string) {}

  /** The calls that have ended since the last look, as far as they lie past `read`. */
  async newCalls(source: LogSource, read: LogPosition): Promise<TrafficCall[]> {
    const start = source.size - TAIL_BYTES;
    if (!read.session || start <= read.offset || this.offset === source.size) return [];
    const skipping = this.offset < start || this.offset > source.size;
    const progress = new LogProgress(read.session.id, {
      ...read,
      offset: skipping ? start : this.offset,
      skipping,
      running: [],
    });
    let bytes = await readToLineEnd(source, progress.position.offset, MAX_LINE_BYTES);
    for (let used; (used = consume(this.name, bytes, progress));) bytes = bytes.subarray(used);
    const calls = progress.calls.filter(({ end }) => hasEnded(end));
    for (const call of calls) this.deliveredIds.add(call.start.id);
    if (!progress.position.skipping) this.offset = progress.position.offset;
    return calls;
  }
}
