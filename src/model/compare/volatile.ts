import type { Call } from '../types.js';

/** When a call ran. */
export type CallTime = Pick<Call, 'startedAt' | 'durationMs'>;

/** How far before a call's start or after its end a time is still "now". It allows for clocks that disagree. */
const NEAR_MS = 120_000;

export const UUID_PATTERN = '[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}';
/** A date with a time of day. A date alone is no time. */
export const ISO_TIME_PATTERN = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d(?::?\d\d)?)?`;
/** Seconds, milliseconds, microseconds or nanoseconds since 1970. */
export const EPOCH_TIME_PATTERN = String.raw`\d{10}(?:\d{3}){0,3}(?:\.\d{1,9})?`;

const WHOLE_UUID = new RegExp(`^${UUID_PATTERN}$`);
const WHOLE_ISO = new RegExp(`^${ISO_TIME_PATTERN}$`);
const WHOLE_EPOCH = new RegExp(`^${EPOCH_TIME_PATTERN}$`);
const CANDIDATES = new RegExp(`${UUID_PATTERN}|${ISO_TIME_PATTERN}|(?<!\\d|\\d\\.)${EPOCH_TIME_PATTERN}(?!\\d)`, 'g');
const ZONE = /(?<=:\d\d(?:[.,]\d+)?)(?:Z|[+-][\d:]+)$/;

export const isUuid = (text: string): boolean => WHOLE_UUID.test(text);

/** Whether the text is a time in ISO or epoch form, whenever that was. */
export const isTime = (text: string): boolean => readTime(text) !== undefined;

interface Time {
  /** The unit, or the zone. A time that changes its form has really changed. */
  form: string;
  /** In epoch milliseconds. With no zone it is either UTC or local. */
  readings: number[];
}

function readTime(text: string): Time | undefined {
  if (WHOLE_EPOCH.test(text)) {
    const digits = (text.split('.')[0] ?? '').length;
    return { form: `epoch ${digits}`, readings: [Number(text) * 10 ** (13 - digits)] };
  }
  if (!WHOLE_ISO.test(text)) return undefined;
  const zone = ZONE.exec(text)?.[0] ?? '';
  const clock = text
    .slice(0, text.length - zone.length)
    .replace(' ', 'T')
    .replace(',', '.');
  const offset = zone.length > 1 ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}` : 'Z';
  const readings = [Date.parse(clock + offset), ...(zone ? [] : [Date.parse(clock)])];
  return readings.some(Number.isNaN) ? undefined : { form: `iso ${text.charAt(10)}${zone}`, readings };
}

function isNear({ readings }: Time, { startedAt, durationMs }: CallTime): boolean {
  return readings.some((time) => time >= startedAt - NEAR_MS && time <= startedAt + durationMs + NEAR_MS);
}

/** A UUID, or a time near a call, inside a text. */
export interface VolatileValue {
  kind: 'uuid' | 'time';
  /** Two values may stand for each other only if this is equal. */
  form: string;
  start: number;
  text: string;
}

/** The UUIDs in a text, and the times near any of `calls`, in order. For a JSON number, pass its digits. */
export function* volatileValues(text: string, ...calls: CallTime[]): Generator<VolatileValue> {
  if (text.length < 10) return;
  for (const { 0: found, index: start } of text.matchAll(CANDIDATES)) {
    if (isUuid(found)) yield { kind: 'uuid', form: 'uuid', start, text: found };
    else {
      const time = readTime(found);
      if (time && calls.some((call) => isNear(time, call))) yield { kind: 'time', form: time.form, start, text: found };
    }
  }
}

/** Whether the whole text is a time near the call. */
export function isNearTime(text: string, call: CallTime): boolean {
  const time = readTime(text);
  return time !== undefined && isNear(time, call);
}
