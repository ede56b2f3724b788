import { Demand, Signal, tracked } from '../../util/signals.js';
import type { Server } from '../servers/server.js';
import { service } from '../service.js';

/** Lets one view ask another to show something. A view handles it by reading `request` as it renders. */
class ViewRequest<T extends object> {
  /** Each request is a new object. */
  @tracked request?: T;
  /** Whether any view handles the requests. */
  readonly isHandled = new Signal(false);
  protected readonly demand = new Demand(() => {
    this.isHandled.value = true;
    return () => (this.isHandled.value = false);
  });
}

export const viewRequestsOf = service('viewRequests', 'history', () => ({
  /** The records whose rows are open under the Result pane, which then does not show them again. */
  openBelow: new Signal<ReadonlySet<string>>(new Set()),
  logEntry: new ViewRequest<{ id: string }>(),
  /** The selected tool's arguments. `isShown` is set by the editor that takes the request. */
  editor: new ViewRequest<{ isShown?: true }>(),
  /** With a server to edit, or with none to add one. */
  serverForm: new ViewRequest<{ server?: Server }>(),
}));
