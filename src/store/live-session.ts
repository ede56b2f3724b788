import { newId } from '../util/ids.js';
import { QUICK_CALL_MS } from '../model/calls/call.js';
import { hasEnded } from '../model/calls/outcome.js';
import { toolListOf } from '../model/definitions/stored-definition.js';
import type { Redact } from '../model/servers/redact.js';
import type { CallWithBody, Session, StoredDefinition, Tool } from '../model/types.js';

import type { SessionDetails, Store } from './store.js';

export const HEARTBEAT_MS = 30_000;

export const sessionLock = (id: string): string => `session:${id}`;

export type Recorder = Pick<Store, 'saveSession' | 'saveOnPageHide' | 'lock' | 'subscribe'>;
type Identity = Pick<Session, 'server' | 'clientName'>;

/** A session of this tab. It holds a lock, whose release tells other tabs that it is over, however it ends. */
export class LiveSession {
  readonly id = newId();
  private startedAt = Date.now();
  private endedAt: number | null = null;
  private toolList?: string;
  private readonly definitions = new Map<string, StoredDefinition>();
  /** The calls that were saved while they ran. Any other first call is new to the store. */
  private readonly running = new Set<string>();
  /** The calls whose write is due or in progress. */
  private readonly unsaved = new Map<string, CallWithBody>();
  /** After `pagehide`, another tab may have recovered and saved some of the calls. */
  private wasHidden = false;
  /** When the history was last erased or replaced. Older calls are not saved, and the session only with its next call. */
  private erasedAt = -1;
  private readonly erasedCalls = new Set<string>();
  private isErased = false;
  private readonly stopListening: () => void;
  private readonly locked: Promise<() => void>;
  private readonly heartbeat: ReturnType<typeof setInterval>;

  /** @param flush Called when the page closes, to `save` the calls that the owner still holds. */
  constructor(
    private readonly store: Recorder,
    private identity: Identity,
    private readonly report: (error: unknown) => void,
    private readonly flush?: () => void,
  ) {
    this.locked = new Promise((resolve) => {
      store
        .lock(sessionLock(this.id), () => new Promise<void>((release) => resolve(release)))
        .catch((error) => {
          report(error);
          resolve(() => undefined);
        });
    });
    this.heartbeat = setInterval(() => this.touch(), HEARTBEAT_MS);
    this.stopListening = store.subscribe(({ erasure }) => {
      if (!erasure) return;
      this.startedAt = this.erasedAt = Date.now();
      this.isErased = true;
      for (const id of [...this.running, ...this.unsaved.keys()]) this.erasedCalls.add(id);
      this.unsaved.clear();
    });
    addEventListener('pagehide', this.onPageHide);
    this.touch();
  }

  setIdentity(identity: Identity): void {
    this.identity = identity;
    this.touch();
  }

  /** Returns the hash by which a call of this session may point to the definition. */
  define(definition: StoredDefinition): string {
    this.definitions.set(definition.hash, definition);
    return definition.hash;
  }

  setToolList(listed: readonly Tool[], redact: Redact): void {
    try {
      const [list, ...tools] = toolListOf(listed, redact);
      if (list.hash === this.toolList) return;
      for (const tool of tools) this.define(tool);
      this.toolList = this.define(list);
      this.touch();
    } catch (error) {
      // A list that cannot be stored can still be used.
      this.report(error);
    }
  }

  /** Saves calls, with the session as it is now. Their ids must be distinct, and a call may end only once. */
  async save(given: CallWithBody[]): Promise<void> {
    const { erasedAt } = this;
    const calls = given.filter(({ call }) => call.startedAt >= erasedAt && !this.erasedCalls.has(call.id));
    this.isErased &&= !calls.length;
    if (this.isErased) return;
    const fresh = calls.filter(({ call }) => !call.rerunOf && !this.running.has(call.id)).map(({ call }) => call.id);
    for (const entry of calls) {
      this.running[hasEnded(entry.call) ? 'delete' : 'add'](entry.call.id);
      this.unsaved.set(entry.call.id, entry);
    }
    try {
      await this.locked;
      if (erasedAt !== this.erasedAt) return;
      const { toolList, definitions } = this;
      const newIds = new Set(this.wasHidden ? [] : fresh);
      await this.store.saveSession({ session: { ...this.details(), toolList }, calls, definitions, newIds });
    } finally {
      for (const entry of calls) if (this.unsaved.get(entry.call.id) === entry) this.unsaved.delete(entry.call.id);
    }
  }

  /** Saves a running call unless its end is saved first, which spares a quick call one write. Closing the page saves it too. */
  saveIfSlow(entry: CallWithBody): void {
    const { id } = entry.call;
    this.unsaved.set(id, entry);
    setTimeout(() => this.unsaved.get(id) === entry && this.save([entry]).catch(this.report), QUICK_CALL_MS);
  }

  async end(): Promise<void> {
    if (this.endedAt !== null) return;
    this.endedAt = Date.now();
    clearInterval(this.heartbeat);
    await this.save([]).catch(this.report);
    removeEventListener('pagehide', this.onPageHide);
    this.stopListening();
    (await this.locked)();
  }

  private details(): SessionDetails {
    const { id, startedAt, endedAt, identity } = this;
    return { id, source: 'live', ...identity, startedAt, endedAt, seenAt: endedAt ?? Date.now() };
  }

  private touch(): void {
    this.save([]).catch(this.report);
  }

  private readonly onPageHide = (): void => {
    this.wasHidden = true;
    try {
      this.flush?.();
      if (this.isErased) return;
      const calls = [...this.unsaved.values()];
      const used = new Set(calls.map(({ call }) => call.definition));
      const definitions = new Map([...this.definitions].filter(([hash]) => used.has(hash)));
      this.store.saveOnPageHide({ session: this.details(), calls, definitions });
    } catch (error) {
      this.report(error);
    }
  };
}
