import { type Unsubscribe, Watched } from '../../util/emitter.js';
import { perInspector } from '../per-inspector.js';
import type { Server } from '../servers/server.js';

/** One view's request that another show something. Each request is a new object. */
class Pointer<T extends object> extends Watched<T | undefined> {
  /** How many views follow it. With none, pointing leads nowhere. */
  readonly followers = new Watched(0);

  constructor() {
    super(undefined);
  }

  override subscribe(listener: (request: T | undefined) => void): Unsubscribe {
    const leave = super.subscribe(listener);
    this.followers.value++;
    return () => {
      leave();
      this.followers.value--;
    };
  }
}

export const pointersOf = perInspector(() => ({
  logEntry: new Pointer<{ id: string }>(),
  /** With a server to edit, or with none to add one. */
  serverForm: new Pointer<{ server?: Server }>(),
}));
