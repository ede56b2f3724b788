import { buildCall } from '../model/calls/call.js';
import type { RecordedStep } from '../model/compare/evidence.js';
import type { IgnoredFields } from '../model/compare/ignored.js';
import { baselineOf, stepOf } from '../model/compare/verdict.js';
import { RECORDS_PATH } from '../model/product.js';
import { callsOf } from '../model/records/record.js';
import { setupOf, setupStepOf } from '../model/replay/setup.js';
import type { Rating } from '../model/types.js';
import { evidencePathOf, readEvidenceFile } from './evidence-file.js';
import type { ProjectFiles } from './project-files.js';
import { parseRecordsFile } from './records-file/format.js';
import { TrafficReader } from './traffic/reader.js';

export interface PastRecord {
  server: string;
  rating: Rating | null;
  setup: RecordedStep[];
  step: RecordedStep;
}

export interface PastSession {
  server: string;
  steps: RecordedStep[];
}

/** The calls that a project has seen, for making them again. */
export interface PastCalls {
  records: PastRecord[];
  /** The newest first. */
  sessions: PastSession[];
  ignored: IgnoredFields;
  /** What was left out, and why. */
  notes: string[];
}

const MOST_LOGGED = 2000;

class HasEnough extends Error {}

async function readSessions(files: ProjectFiles, notes: string[]): Promise<PastSession[]> {
  const sessions = new Map<string | undefined, { server: string; calls: Map<string, RecordedStep> }>();
  let room = MOST_LOGGED;
  await new TrafficReader(files)
    .poll(async ({ calls, faults }) => {
      notes.push(...faults);
      for (const { start, end } of calls) {
        if (end.status !== 'completed' && end.status !== 'failed') continue;
        if (--room < 0) throw new HasEnough();
        const session = sessions.get(start.sessionId) ?? { server: start.server, calls: new Map() };
        sessions.set(start.sessionId, session);
        session.calls.set(start.id, setupStepOf(buildCall(start, { ...end, tokens: 0 })));
      }
    })
    .catch((error: unknown) => {
      if (!(error instanceof HasEnough)) throw error;
      notes.push(`Only ${MOST_LOGGED} calls of the traffic logs were read, from the newest logs.`);
    });
  return [...sessions.values()].map(({ server, calls }) => ({
    server,
    steps: [...calls.values()].sort((a, b) => a.call.startedAt - b.call.startedAt),
  }));
}

/** Throws if the records file cannot be read. */
export async function readPastCalls(files: ProjectFiles): Promise<PastCalls> {
  const text = await files.read(RECORDS_PATH);
  const file = text?.trim() ? parseRecordsFile(text, RECORDS_PATH) : undefined;
  const records: PastRecord[] = [];
  for (const record of file?.records ?? []) {
    const call = baselineOf(record) ?? callsOf(record)[0];
    if (!call) continue;
    const evidence = (await readEvidenceFile(files, evidencePathOf(record.id))).get(call.call.id);
    records.push({
      server: record.server,
      rating: record.rating,
      setup: setupOf(evidence),
      step: stepOf(call, evidence),
    });
  }
  const notes: string[] = [];
  return { records, sessions: await readSessions(files, notes), ignored: file?.ignored ?? new Map(), notes };
}

/** For `cover`: the distinct calls that succeeded and are not flagged, the rated ones first. */
export function seedsOf(
  { records, sessions }: PastCalls,
  isOfServer: (name: string) => boolean,
): Pick<PastRecord, 'setup' | 'step'>[] {
  const logged = sessions.flatMap(({ server, steps }) => steps.map((step) => ({ server, setup: [], step })));
  const keyOf = ({ step }: Pick<PastRecord, 'step'>): string =>
    `${step.call.toolName} ${step.body.input.replace(/\s/g, '')}`;
  const seen = new Set(records.filter(({ rating }) => rating === 'bad').map(keyOf));
  return [...records, ...logged].filter(
    (it) => isOfServer(it.server) && it.step.call.status === 'completed' && seen.size < seen.add(keyOf(it)).size,
  );
}
