import { tracked } from '../../util/signals.js';
import { service } from '../service.js';
import type { Change } from '../../store/reader.js';
import { LiveQuery } from './live-query.js';

/** The servers that have calls. They have no index, so this reads every call's metrics once. */
class ServerNames extends LiveQuery {
  @tracked names: string[] = [];

  /** A source has not listed its servers, so these are the ones that it has shown so far. */
  @tracked isPartial = false;

  protected override concerns({ calls, names }: Change): boolean {
    return this.core.source ? names === true : calls.size > 0;
  }

  protected async load(): Promise<void> {
    const { source, store } = this.core;
    if (!source) return void (this.names = [...new Set((await store.metrics({})).map(({ server }) => server))]);
    this.isPartial ||= !this.isLoaded;
    const { servers } = await source.facets();
    this.names = [...new Set([...(servers ?? []), ...source.reported.names.servers])];
    this.isPartial = !servers;
  }

  protected override async apply(changes: Change[]): Promise<void> {
    if (this.core.source) return this.load();
    const ids = changes.flatMap(({ calls, onlyCall }) =>
      this.names.includes(onlyCall?.server ?? '') ? [] : [...calls],
    );
    const rows = ids.length ? await this.core.reader.callRows(ids) : [];
    const names = new Set([...this.names, ...rows.map(({ latest }) => latest.server)]);
    if (names.size > this.names.length) this.names = [...names];
  }
}

export const serverNamesOf = service('serverNames', 'history', (core) => new ServerNames(core));
