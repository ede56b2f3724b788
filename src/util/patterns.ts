export type PatternJob = [pattern: RegExp, text: string];

/** Tests each text against its pattern, somewhere that can be stopped after `PATTERN_LIMIT_MS`. */
export type TestStoppably = (jobs: PatternJob[]) => Promise<boolean[] | 'timeout'>;

export const PATTERN_LIMIT_MS = 1000;

/** One pattern against one text. */
export type Matcher = (pattern: string, text: string) => Promise<boolean | 'timeout'>;

export function matcherOver(test: TestStoppably): Matcher {
  return async (pattern, text) => {
    const results = await test([[new RegExp(pattern), text]]);
    return results === 'timeout' ? results : results[0] === true;
  };
}

/** What one validation may spend in the built-in engine: some tenths of a second, at the very worst. */
const NATIVE_STEPS = 50_000_000;

/** An upper bound on the steps that backtracking takes over a text of this length. */
function worstCase(pattern: string, length: number): number {
  const shape = pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, 'x').replaceAll('(?', '(');
  const count = (marks: RegExp): number => shape.match(marks)?.length ?? 0;
  if (/\)[*+{]/.test(shape)) return Infinity;
  const starts = shape.startsWith('^') && !shape.includes('|') ? 0 : 1;
  return shape.length * (length + 1) ** (count(/[*+]|\{\d+,/g) + starts) * 2 ** count(/[?|]/g);
}

/** Tests texts against a server's patterns, any of which could keep the built-in engine busy for years. */
export class PatternTester {
  /** The tests that were too risky to run here. */
  readonly deferred: PatternJob[] = [];
  private readonly answers = new Map<string, boolean | undefined>();
  private stepsLeft = NATIVE_STEPS;

  /** Throws for a pattern that is no regular expression. The test gives undefined when it is deferred. */
  compile(pattern: string): (text: string) => boolean | undefined {
    const native = compileNative(pattern);
    return (text) => {
      const key = keyOf([native, text]);
      if (this.answers.has(key)) return this.answers.get(key);
      const steps = worstCase(pattern, text.length);
      const isSafe = steps <= this.stepsLeft;
      if (isSafe) this.stepsLeft -= steps;
      else this.deferred.push([native, text]);
      return this.answers.set(key, isSafe ? native.test(text) : undefined).get(key);
    };
  }

  /** Takes the results of the deferred tests, in their order. */
  learn(results: boolean[]): void {
    for (const [index, job] of this.deferred.entries()) this.answers.set(keyOf(job), results[index]);
  }
}

const keyOf = ([pattern, text]: PatternJob): string => `${String(pattern)}\n${text}`;

export function compileNative(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    // Many patterns hold an escape such as `\_`, which only the older syntax allows.
    return new RegExp(pattern);
  }
}
