import { isCode } from './sources.js';

/** How many restarts in a row a code file may cause by changing while a server is at work. */
const ECHOES = 2;
/** A data file is on a timer after this many like intervals, which together last long enough to be no burst. */
const BEATS = 3;
const SHORTEST_RHYTHM_MS = 2000;
const LONGEST_BEAT_MS = 15_000;

interface Rhythm {
  since: number;
  last: number;
  gap: number;
  beats: number;
}

/** Tells a save from a server's own write, which must not restart it. No system says who wrote, so it goes by when. */
export class OwnWrites {
  /** Code that has changed while the servers were idle. */
  private readonly edited = new Set<string>();
  private readonly generated = new Set<string>();
  private readonly rhythms = new Map<string, Rhythm>();
  private readonly told = new Set<string>();
  private echoes = new Map<string, number>();

  /**
   * @param scripts No server writes these.
   * @param onFound Hears once of each file that was taken for a server's own.
   */
  constructor(
    scripts: string[],
    private readonly onFound: (file: string) => void,
  ) {
    for (const script of scripts) this.edited.add(script);
  }

  isSave(file: string, time: number, wasBusy: boolean): boolean {
    const isOwn = isCode(file) ? this.isGenerated(file, wasBusy) : wasBusy || this.isOnTimer(file, time);
    if (isOwn && !this.told.has(file)) {
      this.told.add(file);
      this.onFound(file);
    }
    return !isOwn;
  }

  /** These files caused a restart. */
  restarted(files: string[]): void {
    this.echoes = new Map(files.map((file) => [file, (this.echoes.get(file) ?? 0) + 1]));
  }

  private isGenerated(file: string, wasBusy: boolean): boolean {
    if (!wasBusy && !this.generated.delete(file)) this.edited.add(file);
    if (!wasBusy || this.edited.has(file)) return false;
    if ((this.echoes.get(file) ?? 0) >= ECHOES) this.generated.add(file);
    return this.generated.has(file);
  }

  private isOnTimer(file: string, time: number): boolean {
    const isSettled = ({ beats, since, last }: Rhythm): boolean => beats >= BEATS && last - since >= SHORTEST_RHYTHM_MS;
    const before = this.rhythms.get(file);
    const gap = time - (before?.last ?? -Infinity);
    let rhythm: Rhythm = { since: time, last: time, gap: Infinity, beats: 0 };
    if (before && gap <= LONGEST_BEAT_MS) {
      // Once restarts end, a timer's interval shortens by the server's start.
      const goesOn = isSettled(before) || Math.abs(gap - before.gap) <= Math.max(gap / 4, 150);
      rhythm = goesOn
        ? { ...before, last: time, gap, beats: before.beats + 1 }
        : { since: before.last, last: time, gap, beats: 1 };
    }
    this.rhythms.set(file, rhythm);
    return isSettled(rhythm);
  }
}
