import { FileFollower } from '../../project/file-follower.js';
import { PROOFS_FOLDER, RESULTS_FOLDER, TESTS_FOLDER } from '../../project/paths.js';
import type { ProjectFiles } from '../../project/project-files.js';
import {
  type Listing,
  listingOf,
  type RunSummary,
  type TestEntry,
  TestLibrary,
  type TestSummary,
} from '../../project/tests/test-library.js';
import type { SavedTest } from '../../model/saved-tests/types.js';
import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { Demand, tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';
import { testCounts } from '../../model/cover/coverage.js';

export type { RunSummary, TestSummary };

type Named = { name: string };

const NEWS_MS = 500;

const testIdIn = (path: string): string =>
  path.startsWith(RESULTS_FOLDER) ? (path.split('/')[2] ?? '') : path.replace(/^.*\/|\.json$/g, '');

/** A project folder's tests, as last read. While its host tells of changes, only what changed is read again. */
export class SavedTests {
  @tracked listing?: Listing;
  /** The readable tests, as of `listing`. */
  @tracked all: SavedTest[] = [];
  @tracked error?: string;
  readonly library: TestLibrary;
  readonly demand = new Demand(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reread = (): void => {
      timer = undefined;
      if (this.listing && this.mayBeStale) void this.refresh();
    };
    const follower = new FileFollower(this.files, [TESTS_FOLDER, RESULTS_FOLDER, PROOFS_FOLDER], (paths) => {
      if (paths) for (const path of paths) this.dirty.add(testIdIn(path));
      else this.isAllDirty = true;
      timer ??= setTimeout(reread, NEWS_MS);
    });
    this.follower = follower;
    return () => {
      clearTimeout(timer);
      follower.stop();
      this.follower = undefined;
    };
  });
  private follower?: FileFollower;
  private entries = new Map<string, TestEntry>();
  private readonly dirty = new Set<string>();
  private isAllDirty = true;
  private readonly counts = new WeakMap<SavedTest[], Map<string, Map<string, number>>>();

  constructor(readonly files: ProjectFiles) {
    this.library = new TestLibrary(files);
  }

  /** False while no view shows the tests, or the folder's host tells of changes and has told of none since the last read. */
  get mayBeStale(): boolean {
    if (!this.follower) return false;
    return this.isAllDirty || this.dirty.size > 0 || !this.follower.isWatched || this.error !== undefined;
  }

  /** How many of the tests call each tool of a server. */
  countsOf({ name }: Named, servers: Named[]): Map<string, number> {
    const names = servers.map((server) => server.name);
    const [known, key] = [
      this.counts.get(this.all) ?? new Map<string, Map<string, number>>(),
      JSON.stringify([name, names]),
    ];
    const counts = known.get(key) ?? testCounts(this.all, { name }, names);
    this.counts.set(this.all, known.set(key, counts));
    return counts;
  }

  /** The test as it was last read, or else as it is now. */
  async get(id: string): Promise<SavedTest> {
    const isKnown = this.follower?.isWatched && !this.isAllDirty && !this.dirty.has(id);
    return (isKnown && this.entries.get(id)?.saved) || this.library.get(id);
  }

  /** Never rejects: a failure is in `error`. @param written The tests whose files this page has just changed. */
  refresh(...written: string[]): Promise<void> {
    for (const id of written) this.dirty.add(id);
    return this.read();
  }

  private readonly read = coalesce(async () => {
    const known = this.isAllDirty || !this.follower?.isWatched ? new Map<string, TestEntry>() : new Map(this.entries);
    for (const id of this.dirty) known.delete(id);
    this.dirty.clear();
    this.isAllDirty = false;
    try {
      const ids = await this.library.ids();
      const unread = ids.filter((id) => !known.has(id));
      if (this.listing && !this.error && !unread.length && ids.length === this.entries.size) return;
      for (const entry of await this.library.entries(unread)) known.set(entry.id, entry);
      this.entries = new Map(ids.map((id) => [id, known.get(id) as TestEntry]));
      this.all = [...this.entries.values()].flatMap(({ saved }) => saved ?? []);
      this.listing = listingOf([...this.entries.values()]);
      this.error = undefined;
    } catch (error) {
      this.isAllDirty = true;
      this.error = messageOf(error);
    }
  });
}

/** The tests of the linked folder, if there is one. A folder has one library, which keeps its saves in turn. */
export const savedTestsOf = service('savedTests', 'history', (core) => {
  const sync = syncOf(core);
  const byFolder = new WeakMap<ProjectFiles, SavedTests>();
  sync.start();
  return {
    get linked(): SavedTests | undefined {
      const { files } = sync;
      if (files && !byFolder.has(files)) byFolder.set(files, new SavedTests(files));
      return files && byFolder.get(files);
    },
  };
});
