import { newId } from '../model/ids.js';
import type { CallWithBody, Session } from '../model/types.js';
import type { Database } from './database.js';

export const HEARTBEAT_MS = 30_000;
export const sessionLock = (id: string): string => `session:${id}`;

type Identity = Pick<Session, 'server' | 'clientName'>;

/** A session of this tab. It holds a lock, whose release tells other tabs that it is over, however it ends. */
export class LiveSession {
  readonly id = newId();
  private readonly startedAt = Date.now();
  private endedAt: number | null = null;
  private readonly locked: Promise<() => void>;
  private readonly heartbeat: ReturnType<typeof setInterval>;

  constructor(
    private readonly db: Database,
    private identity: Identity,
    private readonly report: (error: unknown) => void,
  ) {
    this.locked = new Promise((resolve) => {
      db.exclusively(sessionLock(this.id), () => new Promise<void>((release) => resolve(release))).catch((error) => {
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

  /** Saves calls, which must have distinct ids, with the session as it is now. */
  async save(calls: CallWithBody[]): Promise<void> {
    await this.locked;
    const { id, startedAt, endedAt, identity } = this;
    await this.db.write(async (ledger) => {
      await ledger.putSession({ id, source: 'live', ...identity, startedAt, endedAt, seenAt: endedAt ?? Date.now() });
      await Promise.all(calls.map((call) => ledger.putCall(call)));
    });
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
