import { formatCount, plural } from './format.js';

/** How old something is: "just now", "12 s ago", "3 min ago", "5 h ago", "2 days ago". */
export function formatAgo(ms: number): string {
  const whole = (unitMs: number): number => Math.floor(ms / unitMs);
  if (ms < 5000) return 'just now';
  if (ms < 60_000) return `${formatCount(whole(1000))} s ago`;
  if (ms < 3_600_000) return `${formatCount(whole(60_000))} min ago`;
  return ms < 86_400_000 ? `${formatCount(whole(3_600_000))} h ago` : `${plural(whole(86_400_000), 'day')} ago`;
}
