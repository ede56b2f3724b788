/** Compiles a pattern for an engine that cannot backtrack. Undefined means that it lacks some of the syntax. */
export type LinearEngine = (pattern: string) => ((text: string) => boolean) | undefined;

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
  /** Whether some test had no answer. */
  skipped = false;
  private stepsLeft = NATIVE_STEPS;

  constructor(private readonly linear?: LinearEngine) {}

  /** Throws for a pattern that is no regular expression. The test gives undefined when it cannot be run safely. */
  compile(pattern: string): (text: string) => boolean | undefined {
    const native = compileNative(pattern);
    const linear = this.linear?.(pattern);
    return (text) => {
      const steps = worstCase(pattern, text.length);
      if (steps <= this.stepsLeft) {
        this.stepsLeft -= steps;
        return native.test(text);
      }
      this.skipped ||= !linear;
      return linear?.(text);
    };
  }
}

function compileNative(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    // Many patterns hold an escape such as `\_`, which only the older syntax allows.
    return new RegExp(pattern);
  }
}

export async function loadLinearEngine(): Promise<LinearEngine> {
  const { RE2JS } = await import('re2js');
  return (pattern) => {
    try {
      const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
      return (text) => compiled.test(text);
    } catch {
      return undefined; // A lookaround or a backreference.
    }
  };
}
