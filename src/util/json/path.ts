/** An object's key, or an array's index. */
export type PathStep = string | number;

const SHORTHAND = /^[A-Za-z_]\w*$/;

/** One step of a JSONPath (RFC 9535): `.name`, `['odd name']` or `[0]`. */
export function formatStep(step: PathStep): string {
  if (typeof step === 'number') return `[${step}]`;
  if (SHORTHAND.test(step)) return `.${step}`;
  const escaped = JSON.stringify(step).slice(1, -1);
  return `['${escaped.replace(/\\.|'/g, (found) => (found === '\\"' ? '"' : found === "'" ? "\\'" : found))}']`;
}

/** The JSONPath of one value, such as `$.issues[0].id`. */
export const formatPath = (steps: readonly PathStep[]): string => `$${steps.map(formatStep).join('')}`;

/** As `formatStep`, with `[*]` for an array index. */
export const formatFieldStep = (step: PathStep): string => (typeof step === 'number' ? '[*]' : formatStep(step));

/** A JSONPath with `[*]` for every array index, such as `$.issues[*].id`. */
export const formatField = (steps: readonly PathStep[]): string => `$${steps.map(formatFieldStep).join('')}`;

/** The JSON Pointer (RFC 6901) of one value, such as `/issues/0/id`. */
export const pointerTo = (steps: readonly PathStep[]): string =>
  steps.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/** The keys of a JSON Pointer, which may follow a `#`. */
export function keysOfPointer(pointer: string): string[] {
  const [, ...keys] = pointer.split('/');
  return keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}
