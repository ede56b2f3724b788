/** When a call ran, in epoch milliseconds. `since` is the start of its run, such as of its server's process. */
export interface Clock {
  since: number;
  start: number;
  end: number;
}

/** The least and the greatest of what a quantity may be. */
export type Range = [least: number, greatest: number];

export interface Time {
  /** The text without its values. A time that changes its unit or loses its zone has really changed. */
  spelling: string;
  /** What it may mean, in epoch milliseconds. With no zone it is UTC or local, and 01/02 is either day. */
  readings: number[];
  precision: number;
}

export const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
/** For rounding, and for the coarse clock of a file system. */
const SLACK_MS = SECOND;

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

const MONTH = String.raw`(?:${MONTHS.join('|')})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`;
const WEEKDAY = `(?:${WEEKDAYS.join('|')})(?:day|sday|nesday|rsday|urday)?`;
const ZONE = String.raw`(?:Z| ?(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?| ?[+-]\d\d:?\d\d|[+-]\d\d| [A-Z]{2,3}T)`;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:\s?[AaPp][Mm])?`;
const FILE_CLOCK = String.raw`\d\d[-._]\d\d(?:[-._]\d\d(?:[-._]\d{3}(?:\d{3})?)?)?|\d{4}(?:\d\d(?:\.\d{1,9}|\d{3})?)?`;
const ORDINAL = String.raw`\d\d?(?:st|nd|rd|th)?`;
const THEN_CLOCK = `(?:(?:,? +(?:at )?|:)${CLOCK}${ZONE}?)`;

/** As Chinese, Japanese and Korean write it: the year first, no leading zeros, and the half of the day before the clock. */
const EAST_ASIAN = String.raw`(\d{4})(?:/|\. |年|년 )(\d\d?)(?:/|\. |月|월 )(\d\d?)[.日일]?\s?(?:(上午|午前|오전|AM|下午|午後|오후|PM)\s?)?(\d\d?:\d\d(?::\d\d)?)(?![:.,]\d|\s?[AaPp][Mm]|${ZONE})`;
/** Seconds, milliseconds, microseconds or nanoseconds since 1970. */
const EPOCH = String.raw`\d{10}(?:\d{3}){0,3}(?:\.\d{1,9})?`;

/** The common spellings of a time. A match is a time only if `readTime` says so. */
export const TIME_PATTERN = [
  // The tokenizer counts its own groups.
  EAST_ASIAN.replace(/\((?!\?)/g, '(?:'),
  String.raw`\d{4}[-/.]\d\d[-/.]\d\d(?:(?:[T _-]|, | at )(?:${CLOCK}|${FILE_CLOCK})${ZONE}?)?`,
  String.raw`(?:19|20)\d{6}(?:[T_-]?\d{4}(?:\d\d(?:\.\d{1,9}|\d{3})?)?Z?)?`,
  String.raw`(?:${WEEKDAY},? )?${MONTH} +\d\d? ${CLOCK}${ZONE}?(?: \d{4}${ZONE}?)?`,
  String.raw`(?:${WEEKDAY},? )?(?:${MONTH} +${ORDINAL},? |${ORDINAL}[ /-]${MONTH},?[ /-])\d{4}${THEN_CLOCK}?`,
  String.raw`\d\d?[/.-]\d\d?[/.-]\d{4}${THEN_CLOCK}?`,
  `${CLOCK}${ZONE}?`,
  EPOCH,
]
  .map((pattern) => String.raw`${pattern}(?![\p{L}\p{N}])`)
  .join('|');

const WHOLE_TIME = new RegExp(`^(?:${TIME_PATTERN})$`, 'u');
const WHOLE_EPOCH = new RegExp(`^${EPOCH}$`);
const WHOLE_EAST_ASIAN = new RegExp(`^${EAST_ASIAN}$`);
const NAMES = new RegExp(`${MONTH}|${WEEKDAY}`, 'g');
const YEAR_FIRST = /^(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)(?:[T _-]|, | at )?/;
const CLOCK_PARTS = /(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s?([AaPp])[Mm])?/;
const FILE_CLOCK_PARTS = /^(\d\d)[-._]?(\d\d)(?:[-._]?(\d\d)(?:[-._]?(\d+))?)?/;

/** A year, a month from 0, and a day. */
type Day = [number, number, number];

function daysAround(time: number): Day[] {
  return [-DAY, 0, DAY].map((shift) => {
    const date = new Date(time + shift);
    return [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  });
}

/** The days that a date may mean, in text with no clock and no zone. What it leaves out is taken from `near`. */
function daysIn(text: string, near: number): Day[] {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const [first = 0, second = 0, third = 0] = numbers;
  const month = MONTHS.findIndex((name) => text.includes(name));
  if (month >= 0) return [[numbers[1] ?? new Date(near).getUTCFullYear(), month, first]];
  if (!numbers.length) return daysAround(near);
  return [
    [third, first - 1, second],
    [third, second - 1, first],
  ];
}

function isDay([year, month, day]: Day, text: string): boolean {
  const date = new Date(Date.UTC(year, month, day));
  const weekday = WEEKDAYS.findIndex((name) => text.startsWith(name));
  return date.getUTCMonth() === month && date.getUTCDate() === day && (weekday < 0 || weekday === date.getUTCDay());
}

/** Undefined if the zone is not given, or only by a name. */
function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes = 0] = /([+-])(\d\d?):?(\d\d)?$/.exec(text) ?? [];
  if (sign) return Number(`${sign}1`) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
  return /Z|UTC|GMT/.test(text) ? 0 : undefined;
}

function readEpoch(text: string): Time {
  const [whole = '', fraction] = text.split('.');
  const unit = 10 ** (13 - whole.length);
  return {
    spelling: `epoch ${whole.length}`,
    readings: [Number(text) * unit],
    precision: fraction ? 1 : Math.max(1, unit),
  };
}

function inUsualSpelling(text: string): string {
  const [, year, month = '', day = '', half, clock] = WHOLE_EAST_ASIAN.exec(text) ?? [];
  const suffix = half ? (/[下後후P]/.test(half) ? ' PM' : ' AM') : '';
  return year ? `${year}/${month.padStart(2, '0')}/${day.padStart(2, '0')} ${clock}${suffix}` : text;
}

/** @param near Supplies the day or the year, where the text has none. */
export function readTime(written: string, near: number): Time | undefined {
  if (written.length > 80 || !WHOLE_TIME.test(written)) return undefined;
  if (WHOLE_EPOCH.test(written)) return readEpoch(written);
  const text = inUsualSpelling(written);
  const date = YEAR_FIRST.exec(text);
  // The colon after a year, as in an access log, is no part of the clock.
  const rest = date ? text.slice(date[0].length) : text.replace(/(?<=\d{4}):/, ' ');
  const clock = (date && !/^\d\d?:/.test(rest) ? FILE_CLOCK_PARTS : CLOCK_PARTS).exec(rest);
  const [found = '', hours = '0', minutes = '0', seconds, fraction = '', half] = clock ?? [];
  const tail = clock ? rest.slice(clock.index + found.length) : '';
  const days: Day[] = date
    ? [[Number(date[1]), Number(date[2]) - 1, Number(date[3])]]
    : daysIn(rest.slice(0, clock?.index) + (/ \d{4}\b/.exec(tail)?.[0] ?? ''), near);
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds ?? 0) > 60) return undefined;

  const parts = [hour, Number(minutes), Number(seconds ?? 0), Math.floor(Number(`0.${fraction}`) * 1000)] as const;
  const offset = offsetIn(tail);
  const readings = days
    .filter((day) => isDay(day, text))
    .flatMap((day) => [
      Date.UTC(...day, ...parts) - (offset ?? 0),
      ...(offset === undefined ? [new Date(...day, ...parts).getTime()] : []),
    ]);
  const spelling = (fraction ? text.replace(/(?<=:\d\d)[.,]\d+/, '') : text)
    .replace(NAMES, 'name')
    .replace(/\d+(st|nd|rd|th)?/g, '0')
    .replace(/(?<![a-z])[AP]M/i, 'half')
    .replace(/\s+/g, ' ');
  const precision = fraction ? 1 : seconds ? SECOND : clock ? MINUTE : DAY;
  return readings.length ? { spelling, readings, precision } : undefined;
}

/** Whether it lies between the run's start and the call's end. */
export const isOfRun = ({ readings, precision }: Time, { since, end }: Clock): boolean =>
  readings.some((time) => time + precision > since - SLACK_MS && time <= end + SLACK_MS);

/** Whether the first call set its time, and the second gave one from before it began. */
export function wentStale([before, after]: [Time, Time], [then, now]: [Clock, Clock]): boolean {
  const wasRenewed = then.since <= then.start && before.readings.some((time) => time > then.start && time <= then.end);
  return wasRenewed && !isOfRun(after, { ...now, since: now.start });
}

/** How far after the call the time may be, for each of its readings. */
export const offsetsOf = ({ readings, precision }: Time, { start, end }: Clock): Range[] =>
  readings.map((time) => [time - end - SLACK_MS, time + precision - start + SLACK_MS]);

export const overlap = (a: Range, b: Range): boolean => a[0] <= b[1] && b[0] <= a[1];

/**
 * Whether a time moved just as far as its call did, as an expiry does. Within twice its precision, that cannot be told from
 * an edit, so it is `perhaps` if the call passed into the next minute or day too.
 */
export function movedWithCall(times: [Time, Time], clocks: [Clock, Clock]): 'yes' | 'perhaps' | 'no' {
  const [[before, after], [then, now]] = [times, clocks];
  const precision = Math.max(before.precision, after.precision);
  const later = offsetsOf(after, now);
  const kept = offsetsOf(before, then).findIndex((offset, n) => later[n] && overlap(offset, later[n]));
  if (kept < 0) return 'no';
  const distance = Math.abs((after.readings[kept] ?? 0) - (before.readings[kept] ?? 0));
  if (distance > 2 * precision) return 'yes';
  const zones = [0, new Date(now.end).getTimezoneOffset() * MINUTE];
  const unitOf = (time: number): number => Math.floor(time / precision);
  return zones.some((zone) => unitOf(then.start - zone) !== unitOf(now.end - zone)) ? 'perhaps' : 'no';
}
