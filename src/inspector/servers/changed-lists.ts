import type { Tool } from '../../model/types.js';
import { stringifyJson } from '../../util/json/json.js';
import { effect, Signal } from '../../util/signals.js';
import { service } from '../service.js';
import type { Server } from './server.js';
import { serversOf } from './servers.js';

export interface ChangedList {
  server: Server;
  before: Tool[];
  after: Tool[];
}

/** The servers whose tools are no longer as they were first listed, or as the user last acknowledged them. */
export const changedListsOf = service('changedLists', (core) => {
  const changed = new Signal<ChangedList[]>([]);
  const seen = new WeakMap<Server, ChangedList>();
  const publish = (servers: Server[]): void => {
    changed.value = servers.flatMap((server) => seen.get(server) ?? []).filter(({ before, after }) => before !== after);
  };
  effect(() => {
    const { all } = serversOf(core);
    let isNews = changed.peek().some(({ server }) => !all.includes(server));
    for (const server of all) {
      const { items: after, fetchedAt } = server.tools.value;
      const last = seen.get(server);
      if (fetchedAt === undefined || last?.after === after) continue;
      const before = last && stringifyJson(last.before) !== stringifyJson(after) ? last.before : after;
      seen.set(server, { server, before, after });
      isNews = true;
    }
    if (isNews) publish(all);
  });
  return {
    changed,
    acknowledge({ server, after }: ChangedList): void {
      seen.set(server, { server, before: after, after });
      publish(serversOf(core).all);
    },
  };
});
