import { Demand, Signal, tracked } from '../../util/signals.js';
import type { Server } from '../servers/server.js';
import { service } from '../service.js';

/** One view's request that another show something. A view follows it by reading `request` as it renders. */
class Pointer<T extends object> {
  /** Each request is a new object. */
  @tracked request?: T;
  /** With no view to follow it, pointing leads nowhere. */
  readonly isFollowed = new Signal(false);
  protected readonly demand = new Demand(() => {
    this.isFollowed.value = true;
    return () => (this.isFollowed.value = false);
  });
}

export const pointersOf = service('pointers', 'history', () => ({
  logEntry: new Pointer<{ id: string }>(),
  /** The selected tool's arguments. `isShown` is set by the editor that takes the request. */
  editor: new Pointer<{ isShown?: true }>(),
  /** With a server to edit, or with none to add one. */
  serverForm: new Pointer<{ server?: Server }>(),
}));
