import { Demand, effect, tracked, untracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import type { Server, ServerFault } from './server.js';
import { serversOf } from './servers.js';
import { logOf } from '../log/message-log.js';

/** A host adds its servers a moment after the page shows, and replaces them by removing them first. */
const GRACE_MS = 2000;
const NO_SERVERS = 'Add one by its URL, or name one when you start the inspector.';

/** The fault that keeps a server, or one of its lists, from working now. */
export function currentFault(server: Server): ServerFault | undefined {
  const { fault, isDown } = server.value;
  return isDown || (server.live && fault?.list && server[fault.list].value.error) ? fault : undefined;
}

export interface ServerAlert {
  server?: Server;
  fault: ServerFault;
}

/** The failures to show. Every set of banners on a page shows the same ones. */
class ServerAlerts {
  /** By message, so that a retry which fails in the same way does not bring a banner back. */
  @tracked private dismissed = new Map<Server | undefined, string>();
  @tracked private noServers?: ServerFault;
  private grace?: ReturnType<typeof setTimeout>;
  protected readonly demand = new Demand(() => {
    const stop = effect(() => {
      const { core } = this;
      // A host that could not be reached has said so, and its servers are not missing.
      const isEmpty = !serversOf(core).all.length && !core.problem.value;
      const { faults } = this;
      untracked(() => this.update(isEmpty, faults));
    });
    return () => {
      stop();
      this.endGrace();
    };
  });

  constructor(private readonly core: Core) {}

  get shown(): ServerAlert[] {
    const alerts: ServerAlert[] = this.noServers ? [{ fault: this.noServers }] : this.faults;
    return alerts.filter(({ server, fault }) => this.dismissed.get(server) !== fault.message);
  }

  dismiss({ server, fault }: ServerAlert): void {
    this.dismissed = new Map(this.dismissed).set(server, fault.message);
  }

  private get faults(): ServerAlert[] {
    return serversOf(this.core).all.flatMap((server) => {
      const fault = currentFault(server);
      return fault ? { server, fault } : [];
    });
  }

  private update(isEmpty: boolean, faults: ServerAlert[]): void {
    if (!isEmpty) this.endGrace();
    else {
      this.grace ??= setTimeout(() => {
        const { id } = logOf(this.core).add({ server: '' }, { kind: 'error', text: 'No servers configured.' });
        this.noServers = { kind: 'no-servers', message: NO_SERVERS, at: Date.now(), logId: id };
      }, GRACE_MS);
    }
    const lasting = [...this.dismissed].filter(([server]) =>
      server ? faults.some((alert) => alert.server === server) : this.noServers,
    );
    if (lasting.length < this.dismissed.size) this.dismissed = new Map(lasting);
  }

  private endGrace(): void {
    clearTimeout(this.grace);
    this.grace = this.noServers = undefined;
  }
}

export const serverAlertsOf = service('serverAlerts', 'page', (core) => new ServerAlerts(core));
