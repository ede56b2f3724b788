import type { Difference } from './difference.js';

const TIMING_WORDS = /^(took|elapsed|latency|timing|runtime|duration|ms|millis)$/;
const AMOUNT = /^"?[\d.e+-]+ ?(m?s|[uµn]s)?"?$/;

/** Whether a field seems to say how long the server took. It is only ever a suggestion: a timeout looks the same. */
export function looksLikeTiming({ field, kind, before = '', after = '' }: Difference): boolean {
  const name = field?.match(/\w+/g)?.at(-1) ?? '';
  const words = name.split(/_|(?=[A-Z][a-z])/).map((word) => word.toLowerCase());
  return (
    kind === 'changed' && AMOUNT.test(before) && AMOUNT.test(after) && words.some((word) => TIMING_WORDS.test(word))
  );
}
