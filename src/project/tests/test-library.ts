import { messageOf } from '../../util/errors.js';
import { expect } from '../../util/json/fields.js';
import { stringifyJson } from '../../util/json/json.js';
import type { Proof } from '../../model/saved-tests/proof.js';
import { safeSource } from '../../model/saved-tests/secrets/safe-source.js';
import { callsOf } from '../../model/saved-tests/steps.js';
import type { SecretHints } from '../../model/saved-tests/secrets/test-secrets.js';
import { withoutSecrets } from '../../model/saved-tests/secrets/without-secrets.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { slugOf } from '../../model/saved-tests/slug.js';
import { aTestName, parseTest, readTest, serializeTest } from '../../model/saved-tests/test-format.js';
import type { SavedTest, Test, TestRun } from '../../model/saved-tests/types.js';
import { isStale, versionOf } from '../../model/saved-tests/versions.js';
import { type BrokenFile, jsonIds, readEach, readParsed } from '../json-files.js';
import { isInspectorFile, PROOFS_FOLDER, TESTS_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';
import { proofPathOf, readProof, writeProof } from './test-proofs.js';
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
  /** Absent until it has been tried, and after an edit. */
  proof?: Omit<Proof, 'testVersions'>;
}

/** All that the files hold of one test. Without `saved`, its own file is broken or gone. */
export interface TestEntry {
  id: string;
  saved?: SavedTest & { version: string };
  lastRun?: Pick<StoredRun, keyof Omit<RunSummary, 'stale'> | 'testVersions'>;
  proof?: Proof;
  errors: string[];
}

export interface Listing {
  tests: TestSummary[];
  broken: BrokenFile[];
}

/** Writes a file unless it exists, in one step. Resolves with whether it did. */
export type CreateFile = (path: string, text: string) => Promise<boolean>;

type Versions = ReadonlyMap<string, string>;

/** Over a host's channel, each read waits for its reply. */
const READS_AT_ONCE = 16;

const pathOf = (id: string): string => `${TESTS_FOLDER}/${id}.json`;
const folded = (id: string): string => id.normalize().toLowerCase();
const versionsOf = (tests: SavedTest[]): Versions => new Map(tests.map(({ id, test }) => [id, versionOf(test)]));
const staleMark = (run: Pick<TestRun, 'testVersions'>, versions: Versions): { stale?: true } =>
  isStale(run, versions) ? { stale: true } : {};

function summarize(run: NonNullable<TestEntry['lastRun']>, versions: Versions): RunSummary {
  const { runId, timestamp, status, duration_ms } = run;
  return { runId, timestamp, status, duration_ms, ...staleMark(run, versions) };
}

export function listingOf(entries: TestEntry[]): Listing {
  const versions = new Map(entries.flatMap(({ id, saved }) => (saved ? [[id, saved.version] as const] : [])));
  const tests = entries.flatMap(({ id, saved, lastRun, proof }): TestSummary[] => {
    if (!saved) return [];
    const { steps, record } = saved.test;
    const summary = { id, name: saved.name, stepCount: steps.length, ...(record && { record }) };
    const { testVersions = {}, ...outcome } = proof ?? { proven: false };
    const isCurrent = proof && !isStale({ testVersions }, versions);
    return [
      { ...summary, ...(lastRun && { lastRun: summarize(lastRun, versions) }), ...(isCurrent && { proof: outcome }) },
    ];
  });
  return { tests, broken: entries.flatMap(({ id, errors }) => errors.map((error) => ({ id, error }))) };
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
    const saved = isInspectorFile(pathOf(id)) && (await this.read(id));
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

  async list(): Promise<Listing> {
    return listingOf(await this.entries(await this.ids()));
  }

  async entries(ids: string[]): Promise<TestEntry[]> {
    const [tested, proofs] = await Promise.all([this.results.tested(), jsonIds(this.files, PROOFS_FOLDER)]);
    const proved = new Set(proofs);
    const entryOf = async (id: string): Promise<TestEntry> => {
      const errors: string[] = [];
      const note = (error: unknown): undefined => void errors.push(messageOf(error));
      const saved = await this.read(id).catch(note);
      if (!saved) return { id, errors };
      const { found, broken } = await this.results.list(id, 1, tested);
      errors.push(...broken.map(({ error }) => error));
      const proof = proved.has(id) ? await readProof(this.files, id).catch(note) : undefined;
      // Without its steps, since a page keeps every entry.
      const lastRun = found[0] && { ...found[0], steps: [] };
      return { id, saved: { ...saved, version: versionOf(saved.test) }, lastRun, proof, errors };
    };
    const entries: TestEntry[] = [];
    while (entries.length < ids.length)
      entries.push(...(await Promise.all(ids.slice(entries.length, entries.length + READS_AT_ONCE).map(entryOf))));
    return entries;
  }

  /** Saves a test that was made from a record, under a free name, unless that record has one which it can replace. */
  async saveMade(name: string, test: Test, hints: SecretHints): Promise<SavedTest & { notes: string[] }> {
    const ids = new Set((await this.ids()).map(folded));
    const nameAt = (n: number): string => (n > 1 ? `${name} ${n}` : name);
    for (let n = 1; ; n++) {
      const id = slugOf(nameAt(n));
      if (!ids.has(id)) return this.save(nameAt(n), test, hints);
      const [other] = (await this.readAll([id])).found;
      if (!other || !test.record || other.test.record !== test.record) continue;
      const isBlank = !callsOf(other.test).at(-1)?.expect && other.test.steps.length === test.steps.length;
      if (isBlank || stringifyJson(other.test.steps) === stringifyJson(test.steps))
        return isBlank ? this.save(nameAt(n), test, { ...hints, overwrite: true }) : { ...other, notes: [] };
    }
  }

  /** Saves a made test that has been proven as it stands. Resolves with its id. */
  async saveProven(name: string, test: Test): Promise<string> {
    const { id } = await this.saveMade(name, test, {});
    await this.addProof(id, { proven: true, testVersions: { [id]: versionOf((await this.get(id)).test) } });
    return id;
  }

  addProof(testId: string, proof: Proof): Promise<void> {
    return writeProof(this.files, testId, proof);
  }

  /** Deletes a test, even a broken one, and its runs. */
  async delete(id: string): Promise<void> {
    if (!(await this.ids()).includes(id)) throw new Error(`Test not found: ${id}`);
    await this.files.remove(pathOf(id));
    await this.files.remove(proofPathOf(id));
    await this.results.remove(id);
  }

  async addRun(testId: string, run: TestRun): Promise<StoredRun> {
    const text = isInspectorFile(pathOf(testId)) && (await this.files.read(pathOf(testId)));
    if (typeof text !== 'string') throw new Error(`Test not found: ${testId}`);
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
