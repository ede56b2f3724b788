import { faultyPolicy, NO_POLICY, type Policy, type PolicyEntry } from '../../model/policy/policy.js';
import type { IntendedCall } from '../../model/policy/permission.js';
import { features } from '../../features.js';
import { POLICY_PATH } from '../../model/product.js';
import { FileFollower, WATCHED_POLL_MS } from '../../project/file-follower.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { coalesce } from '../../util/coalesce.js';
import { Demand, effect, tracked, untracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';

const UNWATCHED_POLL_MS = 2000;

/** The policy of the linked folder. */
class ProjectPolicy {
  /** As last read. Before sending anything by it, call `read`. */
  @tracked current = NO_POLICY;

  readonly demand = new Demand(() =>
    effect(() => {
      const { files } = syncOf(this.core);
      return untracked(() => {
        void this.refresh();
        return files && this.follow(files);
      });
    }),
  );
  private text?: string | null;

  constructor(private readonly core: Core) {}

  /** The policy as it is now. Never rejects: a fault is in the result. */
  async read(): Promise<Policy> {
    await this.refresh();
    return this.current;
  }

  /** Resolves with a way to take the entry back. */
  async add(entry: PolicyEntry, call: IntendedCall): Promise<() => Promise<void>> {
    const { files } = syncOf(this.core);
    if (!files) throw new Error('Link the project folder first.');
    const { addEntry, safeEntry } = await features.policyFile();
    const safe = await safeEntry(entry, call, files.secrets);
    const before = await files.read(POLICY_PATH);
    const after = addEntry(before, safe);
    await files.write(POLICY_PATH, after);
    await this.refresh();
    return async () => {
      if ((await files.read(POLICY_PATH)) !== after)
        throw new Error(`${POLICY_PATH} has changed since. Remove the entry from that file.`);
      await (typeof before === 'string' ? files.write(POLICY_PATH, before) : files.remove(POLICY_PATH));
      await this.refresh();
    };
  }

  private follow(files: ProjectFiles): () => void {
    const follower = new FileFollower(files, [POLICY_PATH], () => void this.refresh());
    let timer: ReturnType<typeof setTimeout>;
    const poll = (delay: number): void => {
      timer = setTimeout(() => {
        if (!document.hidden) void this.refresh();
        poll(follower.isWatched ? WATCHED_POLL_MS : UNWATCHED_POLL_MS);
      }, delay);
    };
    poll(files.watch ? WATCHED_POLL_MS : UNWATCHED_POLL_MS);
    return () => {
      follower.stop();
      clearTimeout(timer);
    };
  }

  private readonly refresh = coalesce(async () => {
    try {
      const text = await syncOf(this.core).files?.read(POLICY_PATH);
      if (text !== this.text || this.current.fault)
        this.current = text ? (await features.policyFile()).readPolicy(text) : NO_POLICY;
      this.text = text;
    } catch (error) {
      this.current = faultyPolicy(error);
    }
  });
}

export const policyOf = service('policy', 'page', (core) => new ProjectPolicy(core));
