import { Demand, effect, tracked, untracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { type Choice, type LastPick, workbenchOf } from './workbench.js';

/** The picked tool or prompt, for a view that lists them. A pick that its server no longer offers is dropped. */
export class Selection {
  /** Why the pick was dropped. */
  @tracked notice?: string;
  protected readonly demand = new Demand(() => effect(() => this.check()));
  private readonly remembered: LastPick;

  /** @param wanted A name to pick as soon as a server offers it, unless the user picks first. */
  constructor(
    private readonly core: Core,
    private readonly kind: 'tool' | 'prompt',
    private wanted?: string,
    /** The one server whose pick this is. */
    private readonly scope?: string,
  ) {
    this.remembered = workbenchOf(core)[kind];
  }

  get choice(): Choice | undefined {
    this.demand.join();
    return this.remembered.on(this.scope);
  }

  pick({ name: server, live }: Server, name: string): void {
    this.notice = this.wanted = undefined;
    this.remembered.set({ server, name });
    if (this.kind !== 'tool') return;
    this.core.telemetry.emit({ type: 'tool-selected', sessionId: live?.session.id, server, toolName: name });
  }

  private check(): void {
    const { all } = serversOf(this.core);
    const { remembered, wanted } = this;
    const choice = remembered.value;
    const offering = wanted
      ? all.filter((server) => (this.scope ?? server.name) === server.name && this.offers(server, wanted))
      : [];
    const found = offering.find(({ name }) => name === choice?.server) ?? offering[0];
    const renamed = choice && !remembered.isFromOtherStore && this.renamedOwner(choice, all);
    if (wanted && found) {
      this.wanted = undefined;
      remembered.set({ server: found.name, name: wanted });
    } else if (choice && renamed) untracked(() => this.follow(choice, { ...choice, server: renamed.name }));
    else if (choice && this.hasVanished(choice, all)) untracked(() => this.drop(choice));
  }

  /** A server that goes by the name that it reports may report another after a restart. */
  private renamedOwner(choice: Choice, servers: Server[]): Server | undefined {
    if (servers.some(({ name, target, value }) => name === choice.server || !(target.name ?? value.info)))
      return undefined;
    const [only, other] = servers.filter((server) => this.offers(server, choice.name));
    return other || only?.target.name ? undefined : only;
  }

  /** What was typed for the pick stays in the editor. */
  private follow(from: Choice, to: Choice): void {
    const workbench = workbenchOf(this.core);
    const draft = this.kind === 'tool' && workbench.draft(to) === undefined && workbench.draft(from);
    if (draft) workbench.saveDraft(to, draft);
    this.remembered.set(to);
  }

  private offers(server: Server, name: string): boolean {
    const items = this.kind === 'tool' ? server.shownTools : server.prompts.value.items;
    return items.some((item) => String(item.name) === name);
  }

  /** Needs a complete list. If the pick's server is unknown, every server must have sent one. */
  private hasVanished(choice: Choice, servers: Server[]): boolean {
    const own = servers.find(({ name }) => name === choice.server);
    if (own ? this.offers(own, choice.name) : !servers.length) return false;
    return (own ? [own] : servers).every((server) => {
      const { fetchedAt, activity, error } = server[`${this.kind}s`].value;
      return fetchedAt && activity === 'idle' && !error;
    });
  }

  private drop({ name }: Choice): void {
    if (!this.remembered.isFromOtherStore) this.notice = `${name} is no longer offered, so it was deselected.`;
    this.remembered.set(undefined);
  }
}
