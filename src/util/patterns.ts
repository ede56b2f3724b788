/** The longest input on which the pattern surely backtracks at most `steps` times; -1 if there is none. */
export function safeLength(pattern: string, steps: number): number {
  const shape = pattern.replace(/\\u\{\w+\}|\\.|\[(?:\\.|[^\]\\])*\]/gs, 'x').replaceAll('(?', '(');
  const count = (marks: RegExp): number => shape.match(marks)?.length ?? 0;
  const room = steps / (shape.length * 2 ** count(/[?|]/g));
  if (/\)[*+{]/.test(shape) || !(room >= 1)) return -1;
  const starts = shape.startsWith('^') && !shape.includes('|') ? 0 : 1;
  const degree = count(/[*+]|\{\d+,/g) + starts;
  return degree ? Math.floor(room ** (1 / degree)) - 1 : Infinity;
}

const TOKEN = /\\.|\{\d+,?\d*\}|[[\]{}]|(?<=\\[dsw])-|-(?=\\[dsw])/gis;
const MEANINGFUL = /^(\\[dDsSwWbBfnrtvcxuk\d]|\{.+)$/;

/**
 * The pattern as the `u` flag accepts it. Many hold `\_` or `[\w-.]`, which only the older syntax allows.
 * Throws for one that is no regular expression.
 */
export function unicodePattern(pattern: string): string {
  try {
    new RegExp(pattern, 'u');
    return pattern;
  } catch {
    new RegExp(pattern);
  }
  let inClass = false;
  return pattern.replace(TOKEN, (token) => {
    const isBracket = token === (inClass ? ']' : '[');
    if (isBracket) inClass = !inClass;
    return isBracket || MEANINGFUL.test(token) ? token : `\\u{${token.charCodeAt(token.length - 1).toString(16)}}`;
  });
}
