const WORDS = ['changed', 'unchanged', 'regressed', 'failed', 'unknown', 'hold', 'wait', 'not run'] as const;

/** A flag is `changed` or `unchanged`. A Good record or a test `hold`s, or has `regressed` or `failed`. */
export type Mark = (typeof WORDS)[number];

/** Such as "1 changed, 1 regressed, 40 hold, 2 wait". */
export function scoreLine(marks: Mark[]): string {
  const parts = WORDS.flatMap((word) => {
    const count = marks.filter((mark) => mark === word).length;
    return count ? `${count.toLocaleString('en')} ${count === 1 && /hold|wait/.test(word) ? `${word}s` : word}` : [];
  });
  return parts.join(', ') || 'Nothing to rerun';
}

export const TEST_MARKS = { passed: 'hold', failed: 'failed', error: 'not run' } as const;
