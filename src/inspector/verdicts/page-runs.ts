import type { Pace } from '../../model/compare/controls.js';
import type { RecordedStep } from '../../model/compare/evidence.js';
import { onlyReads } from '../../model/policy/permission.js';
import type { Policy } from '../../model/policy/policy.js';
import { permissionsOf } from '../../model/replay/permissions.js';
import { Replay } from '../../model/replay/replay.js';
import type { Repeater } from '../../model/replay/setup.js';
import type { RunOptions } from '../../model/saved-tests/runner.js';
import type { Call } from '../../model/types.js';
import type { Core } from '../core.js';
import { TestServers } from '../jobs/test-servers.js';
import type { Server } from '../servers/server.js';

/** Whether the host can tell when the server's code last changed. */
export const isLocal = ({ isRestartable, target, label }: Server): boolean =>
  isRestartable || (target.hosted !== undefined && /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])([:/]|$)/.test(label));

/** Whether a new start would run the code that gave this answer. Code that we cannot see lasts as long as its connection. */
export async function runsCodeOf(server: Server, call: Call, runStartedAt = call.startedAt): Promise<boolean> {
  const age = isLocal(server) ? await server.target.hosted?.sourceAge?.().catch(() => 0) : undefined;
  return age === undefined ? isOnLiveRun(server, call) : Date.now() - age < runStartedAt;
}

/** Whether the call went to the process or the session that the page still has. */
export const isOnLiveRun = ({ live }: Server, { sessionId, isApart }: Call): boolean =>
  !isApart && live !== undefined && live.session.id === sessionId;

/** Whether the page's own process or session has had a call that may write. */
export const hasWritten = ({ live, destination }: Server, policy: Policy): boolean =>
  [...(live?.unsafeCalls.values() ?? [])].some((call) => !onlyReads(policy, { ...call, server: destination }));

/** Makes recorded calls again on one of the page's servers. They stay out of the history. */
export class PageRuns implements Repeater {
  readonly mayRepeat: Repeater['mayRepeat'];
  readonly onlyReads: Repeater['onlyReads'];
  readonly data: Repeater['data'];
  readonly approve: NonNullable<RunOptions['approve']>;
  /** Runs use these connections, and the state that they have, in place of new ones. */
  shared?: TestServers;
  /** Started for the next run. */
  private next?: TestServers;

  constructor(
    private readonly core: Core,
    private readonly server: Server,
    policy: Policy,
    private readonly signal: AbortSignal,
  ) {
    ({
      mayRepeat: this.mayRepeat,
      onlyReads: this.onlyReads,
      data: this.data,
      approve: this.approve,
    } = permissionsOf(policy, server.destination));
  }

  /** The page's own connection. */
  get live(): TestServers {
    return new TestServers(this.core, () => false, this.signal);
  }

  /** A host's transport may serve only one connection. */
  fresh(hooks?: { evictsNobody: true }): TestServers {
    return new TestServers(this.core, ({ target }) => !target.transport, this.signal, hooks);
  }

  replay(servers: TestServers, options: Pick<RunOptions, 'approve' | 'isHurried'> = {}): Replay {
    return new Replay(this.server.name, servers.host, { signal: this.signal, approve: this.approve, ...options });
  }

  /** Stops a process that was started for a run which is not made after all. */
  dropNext(): void {
    this.next?.close().catch(this.core.report);
    this.next = undefined;
  }

  async run(steps: RecordedStep[], pace?: Pace): Promise<(RecordedStep & { isShared?: boolean })[]> {
    const { shared, server } = this;
    if (shared) return (await this.replay(shared).run(steps)).map((answer) => ({ ...answer, isShared: true }));
    if (pace === 'later') this.dropNext();
    const fresh = this.next ?? this.fresh({ evictsNobody: true });
    // Beside the page's own process, a third that only reads does no more harm than a second.
    const startsNext = pace === 'ahead' && server.isRestartable && server.live && steps.every(this.onlyReads);
    this.next = startsNext ? this.fresh({ evictsNobody: true }) : undefined;

    this.next?.start(server);
    try {
      return await this.replay(fresh).run(steps);
    } catch (error) {
      // A server that locks its data allows no second process, and nobody is stopped for a control run.
      if (!fresh.wasKeptOut || !server.live || !steps.every(this.onlyReads)) throw error;
      server.sharesData = true;
      this.shared = this.live;
      return await this.run(steps);
    } finally {
      // The host starts no other process of this server until that one is gone.
      fresh.close().catch(this.core.report);
    }
  }
}
