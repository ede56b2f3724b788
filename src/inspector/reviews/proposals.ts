import type { Proposal, RecordSummary } from '../../model/types.js';
import { FileFollower, WATCHED_POLL_MS } from '../../project/file-follower.js';
import { PROPOSALS_FOLDER } from '../../project/paths.js';
import { isOpen } from '../../model/records/proposal.js';
import { readProposals, removeProposal } from '../../project/proposals.js';
import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { Demand, effect, tracked, untracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';
import { reviewingOf } from './reviewing.js';

/** What an agent says that it has fixed, as a host's source gives it or as last read from the linked folder. */
class Proposals {
  /** Why some could not be read. */
  @tracked problems: string[] = [];
  @tracked private byRecord = new Map<string, Proposal>();

  readonly demand = new Demand(() =>
    effect(() => {
      const { files } = syncOf(this.core);
      const follower = files && untracked(() => new FileFollower(files, [PROPOSALS_FOLDER], () => void this.refresh()));
      this.follower = follower;
      return () => follower?.stop();
    }),
  );
  private follower?: FileFollower;
  private readAt = 0;

  constructor(private readonly core: Core) {}

  /** Mostly false if the folder's host reports changes, since each is then read at once. */
  get mayBeStale(): boolean {
    return !this.follower?.isWatched || Date.now() - this.readAt > WATCHED_POLL_MS;
  }

  /** The proposal that waits for the user, if there is one. */
  on({ id, review, proposal: hosts }: RecordSummary): Proposal | undefined {
    if (hosts) return hosts;
    const proposal = this.byRecord.get(id);
    return proposal && review?.rating && isOpen(proposal, review.changedAt.rating) ? proposal : undefined;
  }

  /** Never rejects: a failure is in `problems`. */
  readonly refresh = coalesce(async () => {
    const { files } = syncOf(this.core);
    this.readAt = Date.now();
    try {
      const { proposals, broken } = files ? await readProposals(files) : { proposals: new Map(), broken: [] };
      this.byRecord = proposals;
      this.problems = broken.map(({ error }) => error);
    } catch (error) {
      this.problems = [`Cannot read the agent's proposals. ${messageOf(error)}`];
    }
  });

  /** Archives the record, with its latest output as the good one. */
  async accept({ id, review }: RecordSummary): Promise<void> {
    await reviewingOf(this.core).choose(id, 'good', review?.rating);
    const { files } = syncOf(this.core);
    if (files) await removeProposal(files, id).catch(this.core.report);
  }
}

export const proposalsOf = service('proposals', 'history', (core) => new Proposals(core));
