import { newId } from '../util/ids.js';
import { hasEnded } from '../model/calls/outcome.js';
import type { CallWithBody, Session } from '../model/types.js';
import type { Store } from './store.js';

export const HEARTBEAT_MS = 30_000;
export const sessionLock = (id: string): string => `session:${id}`;

type Identity = Pick<Session, 'server' | 'clientName'>;

/** A session of this tab. It holds a lock, whose release tells other tabs that it is over, however it ends. */
export class LiveSession {
  readonly id = newId();
  private readonly startedAt = Date.now();
  private endedAt: number | null = null;
  /** The calls that were saved while they ran. Any other first call is new to the store. */
  private readonly running = new Set<string>();
  private readonly locked: Promise<() => void>;
  private readonly heartbeat: ReturnType<typeof setInterval>;

  constructor(
    private readonly store: Store,
    private identity: Identity,
    private readonly report: (error: unknown) => void,
  ) {
    this.locked = new Promise((resolve) => {
      store
        .exclusively(sessionLock(this.id), () => new Promise<void>((release) => resolve(release)))
        .catch((error) => {
          report(error);
          resolve(() => undefined);
        });
    });
    this.heartbeat = setInterval(() => this.touch(), HEARTBEAT_MS);
    this.touch();
  }

  identify(identity: Identity): void {
    this.identity = identity;
    this.touch();
  }

  /** Saves calls, with the session as it is now. Their ids must be distinct, and a call may end only once. */
  async save(calls: CallWithBody[]): Promise<void> {
    const fresh = calls.filter(({ call }) => !call.rerunOf && !this.running.has(call.id)).map(({ call }) => call.id);
    for (const { call } of calls) this.running[hasEnded(call) ? 'delete' : 'add'](call.id);
    await this.locked;
    const { id, startedAt, endedAt, identity } = this;
    const seenAt = endedAt ?? Date.now();
    await this.store.saveSession(
      { id, source: 'live', ...identity, startedAt, endedAt, seenAt },
      calls,
      new Set(fresh),
    );
  }

  async end(): Promise<void> {
    if (this.endedAt !== null) return;
    this.endedAt = Date.now();
    clearInterval(this.heartbeat);
    await this.save([]).catch(this.report);
    (await this.locked)();
  }

  private touch(): void {
    this.save([]).catch(this.report);
  }
}
