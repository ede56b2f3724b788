import { tracked } from '../../util/signals.js';
import { service } from '../service.js';
import type { Change } from '../../store/reader.js';
import { LiveQuery } from './live-query.js';

/** The servers that have calls. They have no index, so this reads every call's metrics once. */
class ServerNames extends LiveQuery {
  @tracked names: string[] = [];

  protected async load(): Promise<void> {
    const calls = this.core.source ? [] : await this.core.store.metrics({});
    this.names = [...new Set(calls.map(({ server }) => server))];
  }

  protected override async apply(changes: Change[]): Promise<void> {
    const ids = changes.flatMap(({ calls, onlyCall }) =>
      this.names.includes(onlyCall?.server ?? '') ? [] : [...calls],
    );
    const rows = ids.length ? await this.core.reader.callRows(ids) : [];
    const names = new Set([...this.names, ...rows.map(({ latest }) => latest.server)]);
    if (names.size > this.names.length) this.names = [...names];
  }
}

export const serverNamesOf = service('serverNames', 'history', (core) => new ServerNames(core));
