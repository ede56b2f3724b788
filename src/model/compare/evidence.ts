import {
  aBoolean,
  anAmount,
  aName,
  anArray,
  anObject,
  aString,
  expect,
  Fields,
  type Kind,
  oneOf,
} from '../../util/json/fields.js';
import { type Body, type Call, FAILURES, STATUSES } from '../types.js';
import type { Answer, RunFacts } from './answer.js';
import type { Clock } from './times.js';

/**
 * What one run had in place of a span of the rated answer. For a new order it is the lines concerned and a hash, and for
 * any other difference it is empty.
 */
export type Sighting = [from: number, to: number, now: string];

/** How one run differed from the rated answer, less the noise that needs no measuring. */
export interface Observation {
  clock: Clock;
  /** By address in the rated answer. */
  sightings: Record<string, Sighting[] | undefined>;
  /** It differed in more places than were kept. */
  isCut?: boolean;
}

/** Runs of the rated code, one after another. Only what varies within one batch is noise. */
export interface Batch {
  runs: Observation[];
  /** The rerun that they followed. Absent if they followed the rating. */
  rerun?: Observation;
  /** They were made without the rated call's setup. */
  lacksSetup?: boolean;
}

/** The runs that followed a rerun, to confirm it. */
export interface Check {
  /** The id of the call that the rerun was compared with. */
  against: string;
  runs: Observation[];
  /** The code was still that of the rated answer. */
  isRatedCode?: boolean;
  /** The rerun had the state that the rated call had: it went to the same process, or followed a replay. */
  hadState?: boolean;
  /** The runs went to the rerun's own process, so what a process makes up once looks steady. */
  isShared?: boolean;
  isReadOnly?: boolean;
  /** The server's data has been moved or replaced since the rating. */
  isOtherData?: boolean;
  /** Why no more runs were made, as a sentence. */
  obstacle?: string;
}

/** A call as it was made once. */
export interface RecordedStep extends Answer {
  call: Answer['call'] & Pick<Call, 'toolName' | 'annotations'>;
  body: Pick<Body, 'input' | 'result' | 'error' | 'replies'>;
}

/** What is known of one call beyond its answer. It is private, and never reaches the records file. */
export interface Evidence {
  /** Of two copies, the later one holds. */
  updatedAt: number;
  run?: RunFacts;
  /** The arguments that were sent, if a replay put fresh ids in them. */
  input?: string;
  /** The calls that came before it in its run, less those that proved needless. */
  setup?: RecordedStep[];
  /** Some of those may write, and no run has shown that it does without them. */
  mayNeedSetup?: boolean;
  /** The user chose the setup, so nothing more is pruned. */
  isTrimmed?: boolean;
  /** Of a call that others are compared with. */
  controls?: Batch[];
  /** Of a rerun. */
  check?: Check;
}

const tuples = <T>(expected: string, ...types: string[]): Kind<T[]> => ({
  expected,
  read: (value) =>
    Array.isArray(value) &&
    value.every((item) => Array.isArray(item) && String(item.map((part) => typeof part)) === String(types))
      ? (value as T[])
      : undefined,
});
const someSightings = tuples<Sighting>('a list of [from, to, text]', 'number', 'number', 'string');
const somePairs = tuples<[string, string]>('a list of pairs of ids', 'string', 'string');
const aFileUri: Kind<string> = {
  expected: 'a file:// URI',
  read: (value) => (typeof value === 'string' && value.startsWith('file:') && URL.canParse(value) ? value : undefined),
};

const listOf = <T>(fields: Fields, key: string, read: (item: Fields) => T): T[] | undefined =>
  fields.optional(key, anArray)?.map((item, index) => read(new Fields(item, `${fields.pathOf(key)}[${index}]`)));

function readObservation(fields: Fields): Observation {
  const clock = new Fields(fields.raw.clock, fields.pathOf('clock'));
  const sightings = new Fields(fields.raw.sightings, fields.pathOf('sightings'));
  for (const [address, seen] of Object.entries(sightings.raw)) expect(seen, someSightings, sightings.pathOf(address));
  const [since = 0, start = 0, end = 0] = ['since', 'start', 'end'].map((key) => clock.required(key, anAmount));
  const isCut = fields.optional('isCut', aBoolean);
  return { clock: { since, start, end }, sightings: sightings.raw as Observation['sightings'], isCut };
}

function readBatch(fields: Fields): Batch {
  const rerun = fields.child('rerun');
  return {
    runs: listOf(fields, 'runs', readObservation) ?? [],
    rerun: rerun && readObservation(rerun),
    lacksSetup: fields.optional('lacksSetup', aBoolean),
  };
}

function readStep(fields: Fields): RecordedStep {
  const [call, body] = ['call', 'body'].map((key) => new Fields(fields.raw[key], fields.pathOf(key))) as [
    Fields,
    Fields,
  ];
  const roots = body.child('replies')?.optional('roots', anArray)?.map(String);
  return {
    call: {
      toolName: call.required('toolName', aName),
      annotations: call.optional('annotations', anObject),
      status: call.required('status', oneOf(STATUSES)),
      failure: call.optional('failure', oneOf(FAILURES)),
      startedAt: call.required('startedAt', anAmount),
      durationMs: call.optional('durationMs', anAmount) ?? null,
    },
    body: {
      input: body.required('input', aString),
      result: body.optional('result', aString),
      error: body.optional('error', aString),
      replies: roots && { roots },
    },
  };
}

export function readEvidence(fields: Fields): Evidence {
  const [run, check] = [fields.child('run'), fields.child('check')];
  return {
    updatedAt: fields.required('updatedAt', anAmount),
    run: run && {
      startedAt: run.optional('startedAt', anAmount),
      project: run.optional('project', aFileUri),
      data: run.optional('data', aString),
      carried: run.optional('carried', somePairs),
    },
    input: fields.optional('input', aString),
    setup: listOf(fields, 'setup', readStep),
    isTrimmed: fields.optional('isTrimmed', aBoolean),
    mayNeedSetup: fields.optional('mayNeedSetup', aBoolean),
    controls: listOf(fields, 'controls', readBatch),
    check: check && {
      against: check.required('against', aString),
      runs: listOf(check, 'runs', readObservation) ?? [],
      isRatedCode: check.optional('isRatedCode', aBoolean),
      hadState: check.optional('hadState', aBoolean),
      isShared: check.optional('isShared', aBoolean),
      isReadOnly: check.optional('isReadOnly', aBoolean),
      isOtherData: check.optional('isOtherData', aBoolean),
      obstacle: check.optional('obstacle', aString),
    },
  };
}
