import { Emitter, type Subscribable, type Unsubscribe } from '../../util/emitter.js';
import type { Inspector } from '../inspector.js';
import { perInspector } from '../per-inspector.js';
import type { Server, ServerFault } from './server.js';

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
class ServerAlerts extends Emitter {
  /** By message, so that a retry which fails in the same way does not bring a banner back. */
  private readonly dismissed = new Map<Server | undefined, string>();
  private noServers?: ServerFault;
  private grace?: ReturnType<typeof setTimeout>;
  private viewers = 0;
  private leaveSources: Unsubscribe[] = [];

  constructor(private readonly inspector: Inspector) {
    super();
  }

  /** It watches the servers only while something shows it. */
  override subscribe(listener: () => void): Unsubscribe {
    if (!this.viewers++) {
      const { servers, core } = this.inspector;
      const sources: Subscribable[] = [servers, core.problem];
      this.leaveSources = sources.map((source) => source.subscribe(() => this.review()));
      this.review();
    }
    const leave = super.subscribe(listener);
    return () => {
      leave();
      if (--this.viewers) return;
      for (const leaveSource of this.leaveSources) leaveSource();
      clearTimeout(this.grace);
      this.grace = this.noServers = undefined;
    };
  }

  get shown(): ServerAlert[] {
    return this.current.filter(({ server, fault }) => this.dismissed.get(server) !== fault.message);
  }

  dismiss({ server, fault }: ServerAlert): void {
    this.dismissed.set(server, fault.message);
    this.emit();
  }

  private get current(): ServerAlert[] {
    if (this.noServers) return [{ fault: this.noServers }];
    return this.inspector.servers.all.flatMap((server) => {
      const fault = currentFault(server);
      return fault ? { server, fault } : [];
    });
  }

  private review(): void {
    const { servers, core } = this.inspector;
    // A host that could not be reached has said so, and its servers are not missing.
    if (servers.all.length || core.problem.value) {
      clearTimeout(this.grace);
      this.grace = this.noServers = undefined;
    } else {
      this.grace ??= setTimeout(() => {
        const { id } = core.log.add('', { kind: 'error', text: 'No servers configured.' });
        this.noServers = { kind: 'no-servers', message: NO_SERVERS, logId: id };
        this.emit();
      }, GRACE_MS);
    }
    for (const server of this.dismissed.keys()) {
      if (!this.current.some((alert) => alert.server === server)) this.dismissed.delete(server);
    }
    this.emit();
  }
}

export const serverAlertsOf = perInspector((inspector) => new ServerAlerts(inspector));
