import { messageOf } from '../../util/errors.js';
import { newId } from '../../util/ids.js';
import { parseRun, serializeRun } from '../../model/saved-tests/run-format.js';
import type { TestRun } from '../../model/saved-tests/types.js';
import { makePrivate } from '../ignore-file.js';
import { type BrokenFile, jsonIds } from './json-folder.js';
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
    await this.remove(testId, KEPT_RUNS);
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
  ): Promise<{ runs: StoredRun[]; broken: BrokenFile[] }> {
    const runs: StoredRun[] = [];
    const broken: BrokenFile[] = [];
    for (const runId of await this.runIds(testId, tested)) {
      if (runs.length >= limit) break;
      try {
        const run = await this.read(testId, runId);
        if (run) runs.push(run);
      } catch (error) {
        broken.push({ id: runId, error: messageOf(error) });
      }
    }
    return { runs, broken };
  }

  async get(testId: string, runId: string): Promise<StoredRun> {
    const run = (await this.runIds(testId)).includes(runId) && (await this.read(testId, runId));
    if (!run) throw new Error('Result not found');
    return run;
  }

  /** Removes all but the newest `keep` runs. */
  async remove(testId: string, keep = 0): Promise<void> {
    for (const runId of (await this.runIds(testId)).slice(keep)) await this.files.remove(pathOf(testId, runId));
  }

  private async runIds(testId: string, tested?: ReadonlySet<string>): Promise<string[]> {
    const known = (tested ?? (await this.tested())).has(testId);
    return known ? (await jsonIds(this.files, `${RESULTS_FOLDER}/${testId}`)).reverse() : [];
  }

  private async read(testId: string, runId: string): Promise<StoredRun | undefined> {
    const path = pathOf(testId, runId);
    try {
      const text = await this.files.read(path);
      return typeof text === 'string' ? { ...parseRun(text), runId, testId } : undefined;
    } catch (cause) {
      throw new Error(`${path}: ${messageOf(cause)}`, { cause });
    }
  }
}
