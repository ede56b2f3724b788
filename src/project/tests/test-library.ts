import { expect } from '../../util/json/fields.js';
import { safeSource } from '../../model/saved-tests/secrets/safe-source.js';
import type { SecretHints } from '../../model/saved-tests/secrets/test-secrets.js';
import { withoutSecrets } from '../../model/saved-tests/secrets/without-secrets.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { slugOf } from '../../model/saved-tests/slug.js';
import { aTestName, parseTest, readTest, serializeTest } from '../../model/saved-tests/test-format.js';
import type { SavedTest, Test, TestRun } from '../../model/saved-tests/types.js';
import { isStale, versionOf } from '../../model/saved-tests/versions.js';
import { type BrokenFile, jsonIds, readEach, readParsed } from '../json-files.js';
import { TESTS_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';
import { type StoredRun, TestResults } from './test-results.js';

export interface RunSummary extends Pick<StoredRun, 'runId' | 'timestamp' | 'status' | 'duration_ms'> {
  /** Present when the test, or one that it runs, has changed since. */
  stale?: true;
}

export interface TestSummary {
  id: string;
  name: string;
  stepCount: number;
  /** The id of the record that it is about. */
  record?: string;
  lastRun?: RunSummary;
}

/** Writes a file unless it exists, in one step. Resolves with whether it did. */
export type CreateFile = (path: string, text: string) => Promise<boolean>;

type Versions = ReadonlyMap<string, string>;

const pathOf = (id: string): string => `${TESTS_FOLDER}/${id}.json`;
const folded = (id: string): string => id.normalize().toLowerCase();
const versionsOf = (tests: SavedTest[]): Versions => new Map(tests.map(({ id, test }) => [id, versionOf(test)]));
const staleMark = (run: TestRun, versions: Versions): { stale?: true } =>
  isStale(run, versions) ? { stale: true } : {};

function summarize(run: StoredRun, versions: Versions): RunSummary {
  const { runId, timestamp, status, duration_ms } = run;
  return { runId, timestamp, status, duration_ms, ...staleMark(run, versions) };
}

/**
 * A project's saved tests and their runs. Nothing is cached, since editors, agents and pages share the files.
 * Every test is written through here, and loses its secrets on the way.
 */
export class TestLibrary {
  private readonly results: TestResults;
  private saving: Promise<unknown> = Promise.resolve();

  /** @param createFile Without it, only saves through this object are kept from overwriting each other. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly createFile: CreateFile = (path, text) => files.write(path, text).then(() => true),
    readonly secrets: SecretsHost | undefined = files.secrets,
  ) {
    this.results = new TestResults(files);
  }

  /** Where the project is, if its host tells. */
  get projectUri(): string | undefined {
    return this.files.uri;
  }

  ids(): Promise<string[]> {
    return jsonIds(this.files, TESTS_FOLDER);
  }

  /** Checks a new test and saves it. It replaces one only with `overwrite`. `notes` say what became of its secrets. */
  async save(
    name: string,
    test: Test,
    { overwrite = false, ...hints }: SecretHints & { overwrite?: boolean } = {},
  ): Promise<SavedTest & { notes: string[] }> {
    const given = expect(name, aTestName, 'name');
    const safe = await withoutSecrets(readTest(test, 'test'), { ...hints, host: this.secrets, others: [given] });
    const saved = { name: safe.secrets.hideText(given), test: readTest(safe.test, 'test') };
    let id = slugOf(saved.name);
    const text = serializeTest(saved);
    const create = async (): Promise<void> => {
      // Ids that differ only in case would be one file on a colleague's Windows or macOS.
      const taken = (await this.ids()).find((other) => folded(other) === id);
      if (overwrite) return this.files.write(pathOf((id = taken ?? id)), text);
      if (taken || !(await this.createFile(pathOf(id), text))) throw new Error('Test with this name already exists');
    };
    await (this.saving = this.saving.then(create, create));
    return { id, ...saved, notes: safe.notes };
  }

  /** Throws when the test is missing or broken. */
  async get(id: string): Promise<SavedTest> {
    const saved = (await this.ids()).includes(id) && (await this.read(id));
    if (!saved) throw new Error(`Test not found: ${id}`);
    return saved;
  }

  /** A test's file as it was written, even if it is broken. */
  async source(id: string): Promise<string> {
    const text = (await this.ids()).includes(id) && (await this.files.read(pathOf(id)));
    if (typeof text !== 'string') throw new Error(`Test not found: ${id}`);
    return text;
  }

  /** Checks a test's new text and writes it, unless the file is no longer as it `was`. Resolves with `notes`. */
  async edit(id: string, was: string, edited: string, hints: SecretHints = {}): Promise<string[]> {
    const { text, notes } = await safeSource(edited, was, { ...hints, host: this.secrets });
    if ((await this.source(id)) !== was)
      throw new Error(`${pathOf(id)} has changed since it was read, so it was not replaced.`);
    await this.files.write(pathOf(id), text);
    return notes;
  }

  /** Every test that can be read. */
  async all(): Promise<SavedTest[]> {
    return (await this.readAll(await this.ids())).found;
  }

  async list(): Promise<{ tests: TestSummary[]; broken: BrokenFile[] }> {
    const { found, broken } = await this.readAll(await this.ids());
    const versions = versionsOf(found);
    const tested = await this.results.tested();
    const tests: TestSummary[] = [];
    for (const { id, name, test } of found) {
      const results = await this.results.list(id, 1, tested);
      const [last] = results.found;
      broken.push(...results.broken.map(({ error }) => ({ id, error })));
      tests.push({
        id,
        name,
        stepCount: test.steps.length,
        ...(test.record && { record: test.record }),
        ...(last && { lastRun: summarize(last, versions) }),
      });
    }
    return { tests, broken };
  }

  /** Deletes a test, even a broken one, and its runs. */
  async delete(id: string): Promise<void> {
    if (!(await this.ids()).includes(id)) throw new Error(`Test not found: ${id}`);
    await this.files.remove(pathOf(id));
    await this.results.remove(id);
  }

  async addRun(testId: string, run: TestRun): Promise<StoredRun> {
    if (!(await this.ids()).includes(testId)) throw new Error(`Test not found: ${testId}`);
    return this.results.add(testId, run);
  }

  /** Newest first. */
  async listRuns(testId: string, limit?: number): Promise<{ results: RunSummary[]; broken: BrokenFile[] }> {
    const { found: runs, broken } = await this.results.list(testId, limit);
    const versions = await this.currentVersions(runs);
    return { results: runs.map((run) => summarize(run, versions)), broken };
  }

  async getRun(testId: string, runId: string): Promise<StoredRun & { stale?: true }> {
    const run = await this.results.get(testId, runId);
    return { ...run, ...staleMark(run, await this.currentVersions([run])) };
  }

  private async currentVersions(runs: TestRun[]): Promise<Versions> {
    const used = new Set(runs.flatMap(({ testVersions }) => Object.keys(testVersions)));
    return versionsOf((await this.readAll((await this.ids()).filter((id) => used.has(id)))).found);
  }

  private readAll(ids: string[]): Promise<{ found: SavedTest[]; broken: BrokenFile[] }> {
    return readEach(ids, (id) => this.read(id));
  }

  private async read(id: string): Promise<SavedTest | undefined> {
    const file = await readParsed(this.files, pathOf(id), parseTest);
    return file && { id, name: file.name ?? id, test: file.test };
  }
}
