import { isCode } from './sources.js';

/** How many restarts in a row a code file may cause by changing while a server is busy. */
const MAX_RESTARTS = 2;
/** A data file counts as written on a timer after this many equal intervals, if together they are too long for a burst. */
const MIN_INTERVALS = 3;
const MIN_SERIES_MS = 2000;
const MAX_INTERVAL_MS = 15_000;

/** Writes to one file at equal intervals. */
interface WriteSeries {
  since: number;
  last: number;
  gap: number;
  intervals: number;
}

/** Tells a save from a server's own write, which must not restart it. No OS names the writer, so timing decides. */
export class OwnWrites {
  /** Code that has changed while the servers were idle. */
  private readonly edited = new Set<string>();
  private readonly generated = new Set<string>();
  private readonly series = new Map<string, WriteSeries>();
  private readonly reported = new Set<string>();
  private restartCounts = new Map<string, number>();

  /**
   * @param scripts Files that the command runs. A change to one is always a save.
   * @param onFound Called once for each file that a server seems to write.
   */
  constructor(
    scripts: string[],
    private readonly onFound: (file: string) => void,
  ) {
    for (const script of scripts) this.edited.add(script);
  }

  isSave(file: string, time: number, wasBusy: boolean): boolean {
    const isOwn = isCode(file) ? this.isGenerated(file, wasBusy) : wasBusy || this.isOnTimer(file, time);
    if (isOwn && !this.reported.has(file)) {
      this.reported.add(file);
      this.onFound(file);
    }
    return !isOwn;
  }

  /** These files caused a restart. */
  restarted(files: string[]): void {
    this.restartCounts = new Map(files.map((file) => [file, (this.restartCounts.get(file) ?? 0) + 1]));
  }

  private isGenerated(file: string, wasBusy: boolean): boolean {
    if (!wasBusy && !this.generated.delete(file)) this.edited.add(file);
    if (!wasBusy || this.edited.has(file)) return false;
    if ((this.restartCounts.get(file) ?? 0) >= MAX_RESTARTS) this.generated.add(file);
    return this.generated.has(file);
  }

  private isOnTimer(file: string, time: number): boolean {
    const isPeriodic = ({ intervals, since, last }: WriteSeries): boolean =>
      intervals >= MIN_INTERVALS && last - since >= MIN_SERIES_MS;
    const before = this.series.get(file);
    const gap = time - (before?.last ?? -Infinity);
    let series: WriteSeries = { since: time, last: time, gap: Infinity, intervals: 0 };
    if (before && gap <= MAX_INTERVAL_MS) {
      // Once restarts end, a timer's interval shortens by the server's start.
      const continues = isPeriodic(before) || Math.abs(gap - before.gap) <= Math.max(gap / 4, 150);
      series = continues
        ? { ...before, last: time, gap, intervals: before.intervals + 1 }
        : { since: before.last, last: time, gap, intervals: 1 };
    }
    this.series.set(file, series);
    return isPeriodic(series);
  }
}
