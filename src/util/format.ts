export const iso = (time: number): string => new Date(time).toISOString();

let languageOf = (): string | undefined => undefined;

/** Sets the source of the locale for numbers and dates. The default is English. */
export function followLanguage(source: typeof languageOf): void {
  languageOf = source;
}

/** English is written without `Intl` where it can be, since loading locale data takes 30 ms. */
const isEnglish = (): boolean => /^en(-US|-GB)?$/.test(languageOf() ?? 'en');

const formats = new Map<string, unknown>();

/** Cached, since creating an `Intl` formatter costs far more than using it. */
function formatOf<Options, Format>(
  Kind: new (language?: string, options?: Options) => Format,
  language: string | undefined,
  options: Options,
): Format {
  const key = JSON.stringify([language, options]);
  if (!formats.has(key)) formats.set(key, new Kind(language, options));
  return formats.get(key) as Format;
}

/** How long a call took: "12 ms", "1.4 s", "2m 5s". */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${formatCount(ms)} ms`;
  return ms < 59_950 ? `${formatCount(ms / 1000, 1)} s` : formatSpan(ms);
}

/** How long a session lasted: "45s", "3m 20s", "2d 3h 15m". */
export function formatSpan(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h ${minutes % 60}m`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return minutes ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;

/** The day, ending in its year. Only another zone than the user's needs locale data. */
function dayOf(time: number, timeZone: string | undefined): string {
  if (timeZone) return formatOf(Intl.DateTimeFormat, 'en', { timeZone }).format(time);
  const date = new Date(time);
  return `${date.getMonth()}/${date.getDate()}/${date.getFullYear()}`;
}

/**
 * The time alone for today, with the day otherwise, and with the year if that is another. `isExact` adds seconds and
 * milliseconds, whatever the day.
 */
export function formatTime(time: number, timeZone?: string, isExact = false): string {
  const [day, today] = [dayOf(time, timeZone), dayOf(Date.now(), timeZone)];
  const isToday = day === today;
  if (isToday && !timeZone && isEnglish()) {
    return new Date(time).toTimeString().slice(0, 8) + (isExact ? iso(time).slice(-5, -1) : '');
  }
  return formatOf(Intl.DateTimeFormat, languageOf(), {
    ...CLOCK,
    timeZone,
    ...((isToday || isExact) && { second: '2-digit' }),
    ...(isExact && { fractionalSecondDigits: 3 }),
    ...(!isToday && { month: 'short', day: 'numeric' }),
    ...(day.slice(-4) !== today.slice(-4) && { year: 'numeric' }),
  } as const).format(time);
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${formatCount(bytes)} B`;
  return bytes < 999_950 ? `${formatCount(bytes / 1000, 1)} kB` : `${formatCount(bytes / 1e6, 1)} MB`;
}

/** "12,345", or with one decimal "12,345.6". */
export function formatCount(count: number, decimals = 0): string {
  if (isEnglish()) return count.toFixed(decimals).replace(/\B(?=(\d{3})+(\.|$))/g, ',');
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return formatOf(Intl.NumberFormat, languageOf(), digits).format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** The first `length` code units, without splitting a surrogate pair. */
export function head(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

export function oneLine(text: string, length: number): string {
  const sample = text.slice(0, length * 8);
  const line = sample.replace(/\s+/g, ' ').trim();
  return line.length > length || sample.length < text.length ? `${head(line, length - 1)}…` : line;
}
