export type Redact = (text: string) => string;

// Shorter values, such as "1" or "true", are no secret and would mangle ordinary text.
const SHORTEST_SECRET = 6;

/** The parts of a URL that may be credentials. */
export function urlSecrets(url: string): string[] {
  const { username, password, search, searchParams } = new URL(url);
  return [username, password, search.slice(1), ...searchParams.values()];
}

/** A URL that is safe to show and store. */
export function publicUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** Hides the given values in diagnostics. "Bearer abc" hides "abc" too, since servers quote it alone. */
export function redactor(values: string[]): Redact {
  const secrets = values
    .flatMap((value) => [value, value.replace(/^\w+ /, '')])
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((clean, secret) => clean.replaceAll(secret, '[hidden]'), text);
}
