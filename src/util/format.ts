export const iso = (time: number): string => new Date(time).toISOString();

/** How long a call took: "12 ms", "1.4 s", "2m 5s". */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  return ms < 59_950 ? `${(ms / 1000).toFixed(1)} s` : formatSpan(ms);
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

let withDay: Intl.DateTimeFormat | undefined;

/** The time alone for today, with the day otherwise. Only the day needs the locale's data. */
export function formatTime(time: number): string {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return date.toTimeString().slice(0, 8);
  const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  return (withDay ??= new Intl.DateTimeFormat(undefined, { ...clock, month: 'short', day: 'numeric' })).format(time);
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_950 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** "12,345". `toLocaleString` would load the locale's data, which takes 30 ms. */
export const formatCount = (count: number): string => count.toFixed().replace(/\B(?=(\d{3})+$)/g, ',');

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
