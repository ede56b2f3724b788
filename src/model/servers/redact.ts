export const HIDDEN = '[hidden]';

/**
 * Hides secrets in a text. In a `result`, values that are only possible secrets stay, so that the answer is not
 * distorted.
 */
export type Redact = (text: string, context?: 'result') => string;

/** Words and short numbers, as in "shop-server-2024" or "@team/sequentialThinking". */
const WORD = /^(\d{0,4}|([A-Z]{1,4}|[A-Z]?[a-z]+([A-Z][a-z]{2,})*)\d{0,2})$/;
const isKey = (segment: string): boolean =>
  segment.length >= 12 && !segment.split(/%20|[-_.@:~]/).every((part) => WORD.test(part));

/** The segments of a URL's path that look like keys. */
export const pathKeys = (url: string): string[] => new URL(url).pathname.split('/').filter(isKey);

/** The parts of a URL that may be credentials. */
export function urlSecrets(url: string): string[] {
  const { username, password, search } = new URL(url);
  return [username, password, search.slice(1), ...pathKeys(url)];
}

/** A URL that is safe to show and store. */
export function publicUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/[^/]+/g, (segment) => (isKey(segment) ? HIDDEN : segment));
}
