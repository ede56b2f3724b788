import { type Answer, clockOf } from './answer.js';
import type { Cause } from './difference.js';
import type { Edit } from './diff/edits.js';
import { type Clock, isOfRun, movedWithCall, readTime, type Time, wentStale } from './times.js';
import { durationIn, spellingsOfFolder, type TokenKind } from './tokens.js';

const FOLDERS: (TokenKind | undefined)[] = ['project', 'run', 'temporary'];
/** A call's duration is rounded. */
const ROUNDING_MS = 1;

/** Whether a number with a time unit is no longer than its call, and not from its input. */
export function isTiming(text: string, key: string, { call, body }: Answer): boolean {
  const ms = durationIn(text, key);
  if (ms === undefined || ms > (call.durationMs ?? 0) + ROUNDING_MS) return false;
  const amount = Number.parseFloat(text);
  // A small input, such as a page's number, equals a timing by chance.
  const inputs = [...(body.input ?? '').slice(0, 10_000).matchAll(/(?:"([^"]*)":\s*"?)?(\d+(?:\.\d+)?) ?(\p{L}*)/gu)];
  return !inputs.some(
    ([, name, given, unit]) =>
      Number(given) === amount &&
      (amount >= 100 ||
        /timeout|delay|wait|duration|sleep/i.test(name ?? '') ||
        durationIn(`${given}${unit}`, name) !== undefined),
  );
}

/** The noise that needs no measuring: times, timings, this machine's folders, and ids from a replayed setup. */
export class KnownNoise {
  private readonly clocks: [Clock, Clock];
  private readonly carried: Map<string, string>;

  constructor(private readonly answers: [Answer, Answer]) {
    this.clocks = [clockOf(answers[0]), clockOf(answers[1])];
    this.carried = new Map(answers[1].run?.carried);
  }

  /** @param key The key of the value that holds the edit, if the edit is all of it. */
  causeOf(edit: Edit, key: string): Cause | undefined {
    const { was, now, kinds: [kind, other] = [] } = edit;
    const [older, newer] = this.answers;
    if (kind === other && FOLDERS.includes(kind)) return 'folder';

    if (isTiming(was, key, older) && isTiming(now, key, newer)) return 'timing';
    const times = this.timesOf(edit);
    const isCurrent = times?.every((time, side) => isOfRun(time, this.clocks[side] as Clock));
    if (times && isCurrent && !wentStale(times, this.clocks)) return 'time';
    if (this.carried.get(was) === now) return 'setup';
    return times && movedWithCall(times, this.clocks) === 'yes' ? 'moved' : undefined;
  }

  /** What the edit may be, though nothing shows it. */
  doubtOf(edit: Edit): 'time' | 'folder' | undefined {
    const times = this.timesOf(edit);
    if (times && movedWithCall(times, this.clocks) === 'perhaps') return 'time';
    const [older, newer] = this.answers;
    const isProject =
      newer.run?.project && spellingsOfFolder(newer.run.project).some((path) => edit.now.includes(path));
    return isProject && !older.run?.project && /[/\\]/.test(edit.was) ? 'folder' : undefined;
  }

  private timesOf({ was, now }: Edit): [Time, Time] | undefined {
    const before = readTime(was, this.clocks[0].start);
    const after = before && readTime(now, this.clocks[1].start);
    return after && before.spelling === after.spelling ? [before, after] : undefined;
  }
}
