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
  /** The whole data, or as a string the whole text, with placeholders. */
  like?: unknown;
  /** The whole text, with placeholders. */
  text?: string;
  /** The paths of lists, or of texts, whose items or lines may come in any order. `text` names the text output. */
  unordered?: string[];
  /** The relative error that the numbers at each path may have. */
  tolerance?: Record<string, number>;
  /** The value at each JSONPath of the data, with placeholders. */
  at?: JsonObject;
  /** A JSON Schema that the data satisfies. */
  schema?: JsonObject;
  maxMs?: number;
}

export interface CallStep {
  tool: string;
  input?: JsonObject;
  /** The name under which later steps refer to this step's result. */
  as?: string;
  /** The replies to the server's questions, in order. */
  answers?: JsonObject[];
  expect?: Expectation;
}

export interface ResourceStep extends Pick<CallStep, 'as' | 'answers' | 'expect'> {
  /** Its URI. */
  resource: string;
}

export interface PromptStep extends Omit<CallStep, 'tool'> {
  prompt: string;
}

/** A step that sends something. */
export type RequestStep = CallStep | ResourceStep | PromptStep;

export interface NestedStep {
  /** The id of another saved test. */
  run_test: string;
}

export type Step = RequestStep | NestedStep;
export type Stage = 'steps' | 'cleanup';

export interface Test {
  /** Absent for version 1, in which the later placeholders and variables are plain text. */
  version?: 2;
  server?: string;
  /** The id of the flagged record that this test is about. */
  record?: string;
  /** Paths, which may be relative to the project, or `file://` URIs. */
  roots?: string[];
  /** In place of the policy's. */
  fixture?: string;
  /** For the whole test, with the tests that it runs. */
  timeoutMs?: number;
  steps: Step[];
  /** They run however the steps ended. */
  cleanup?: Step[];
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
  /** Counts from 1. "2.1" is the first step of the test that step 2 runs, "cleanup.1" the first of `cleanup`. */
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
  /** Why the status is `error`, or why a cleanup step was skipped. */
  error?: string;
  /** What the server printed and logged during the call. */
  logs?: string;
  /** What is odd about a result that clients accept all the same. */
  warning?: string;
}

export interface TestRun {
  /** Present once the run is stored. */
  runId?: string;
  testId?: string;
  status: RunStatus;
  /** Why it did not pass. */
  message?: string;
  /** Says so if it ran on another server than the one that it names. */
  note?: string;
  /** When it started, as an ISO time. */
  timestamp: string;
  duration_ms: number;
  /** The version of each saved test that took part, by id. */
  testVersions: Record<string, string>;
  steps: StepResult[];
}
