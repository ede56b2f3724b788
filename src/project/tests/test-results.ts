import { newId } from '../../util/ids.js';
import { parseRun, serializeRun } from '../../model/saved-tests/run-format.js';
import type { TestRun } from '../../model/saved-tests/types.js';
import { makePrivate } from '../ignore-file.js';
import { type BrokenFile, jsonIds, readEach, readParsed } from '../json-files.js';
import { RESULTS_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';

const KEPT_RUNS = 50;

export type StoredRun = TestRun & { runId: string; testId: string };

const pathOf = (testId: string, runId: string): string => `${RESULTS_FOLDER}/${testId}/${runId}.json`;

/** The stored runs of a project's tests. */
export class TestResults {
  constructor(private readonly files: ProjectFiles) {}

  /** Stores a run, and drops the oldest beyond the last 50. */
  async add(testId: string, run: TestRun): Promise<StoredRun> {
    // The name sorts by start time, so that finding the newest run reads no file.
    const runId = `${run.timestamp.replace(/[-:.]/g, '')}-${newId().slice(-6)}`;
    const stored = { runId, ...run, testId };
    await makePrivate(this.files, RESULTS_FOLDER);
    await this.files.write(pathOf(testId, runId), serializeRun(stored));
    await this.remove(testId, KEPT_RUNS, new Set([testId]));
    return stored;
  }

  /** The ids of the tests that have runs. */
  async tested(): Promise<Set<string>> {
    return new Set((await this.files.list(RESULTS_FOLDER)).filter((name) => !name.startsWith('.')));
  }

  /** Newest first. Whoever lists the runs of many tests passes `tested`, so that it is read once. */
  async list(
    testId: string,
    limit = KEPT_RUNS,
    tested?: ReadonlySet<string>,
  ): Promise<{ found: StoredRun[]; broken: BrokenFile[] }> {
    return readEach(await this.runIds(testId, tested), (runId) => this.read(testId, runId), limit);
  }

  async get(testId: string, runId: string): Promise<StoredRun> {
    const run = (await this.runIds(testId)).includes(runId) && (await this.read(testId, runId));
    if (!run) throw new Error('Result not found');
    return run;
  }

  /** Removes all but the newest `keep` runs. */
  async remove(testId: string, keep = 0, tested?: ReadonlySet<string>): Promise<void> {
    for (const runId of (await this.runIds(testId, tested)).slice(keep)) await this.files.remove(pathOf(testId, runId));
  }

  private async runIds(testId: string, tested?: ReadonlySet<string>): Promise<string[]> {
    const known = (tested ?? (await this.tested())).has(testId);
    return known ? (await jsonIds(this.files, `${RESULTS_FOLDER}/${testId}`)).reverse() : [];
  }

  private read(testId: string, runId: string): Promise<StoredRun | undefined> {
    return readParsed(this.files, pathOf(testId, runId), (text) => ({ ...parseRun(text), runId, testId }));
  }
}
