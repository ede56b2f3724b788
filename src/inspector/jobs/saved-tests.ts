import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { FileFollower } from '../../project/file-follower.js';
import { RESULTS_FOLDER, TESTS_FOLDER } from '../../project/paths.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { type RunSummary, TestLibrary, type TestSummary } from '../../project/tests/test-library.js';
import { Demand, tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';

export type { RunSummary, TestSummary };

/** A project folder's tests, as last read. */
export class SavedTests {
  @tracked listing?: Awaited<ReturnType<TestLibrary['list']>>;
  @tracked error?: string;

  readonly library: TestLibrary;
  readonly demand = new Demand(() => {
    const follower = new FileFollower(this.files, [TESTS_FOLDER, RESULTS_FOLDER], () => (this.hasChanged = true));
    this.follower = follower;
    return () => {
      follower.stop();
      this.follower = undefined;
    };
  });
  private follower?: FileFollower;
  private hasChanged = false;

  constructor(private readonly files: ProjectFiles) {
    this.library = new TestLibrary(files);
  }

  /** False while no view shows the tests, or the folder's host tells of changes and has told of none since the last read. */
  get mayBeStale(): boolean {
    return this.hasChanged || this.follower?.isWatched === false || this.error !== undefined;
  }

  /** Never rejects: a failure is in `error`. */
  readonly refresh = coalesce(async () => {
    this.hasChanged = false;
    try {
      this.listing = await this.library.list();
      this.error = undefined;
    } catch (error) {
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
