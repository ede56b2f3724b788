import type { JsonObject } from '../../util/json/json.js';

export interface Expectation {
  /** False unless given. */
  isError?: boolean;
  equals?: string;
  contains?: string;
  /** A JavaScript regular expression, without flags. */
  matches?: string;
  /** A subset of `structuredContent`. */
  structured?: JsonObject;
  maxMs?: number;
}

export interface CallStep {
  tool: string;
  input?: JsonObject;
  /** The name under which later steps refer to this step's result. */
  as?: string;
  expect?: Expectation;
}

export interface NestedStep {
  /** The id of another saved test. */
  run_test: string;
}

export interface Test {
  server?: string;
  /** For the whole test, with the tests that it runs. */
  timeoutMs?: number;
  steps: (CallStep | NestedStep)[];
}

export interface SavedTest {
  id: string;
  name: string;
  test: Test;
}

/** `failed`: the server gave a wrong answer. `error`: there was no answer to judge. */
export const RUN_STATUSES = ['passed', 'failed', 'error'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** One expectation that was not met. */
export interface Mismatch {
  /** A key of `expect`, or `valid` for a reply that breaks the protocol. */
  check: string;
  message: string;
  expected?: unknown;
  actual?: unknown;
}

export interface StepResult {
  /** Counts from 1. "2.1" is the first step of the test that step 2 runs. */
  step: string;
  /** The nested test that holds this step. */
  testId?: string;
  tool: string;
  status: RunStatus | 'skipped';
  server?: string;
  /** With its references filled in. */
  input?: unknown;
  output?: string;
  structuredContent?: unknown;
  isError?: boolean;
  duration_ms?: number;
  failures?: Mismatch[];
  /** Why the status is `error`. */
  error?: string;
}

export interface TestRun {
  /** Present once the run is stored. */
  runId?: string;
  testId?: string;
  status: RunStatus;
  /** Why it did not pass. */
  message?: string;
  /** When it started, as an ISO time. */
  timestamp: string;
  duration_ms: number;
  /** The version of each saved test that took part, by id. */
  testVersions: Record<string, string>;
  steps: StepResult[];
}
