import { OTHER_LISTS, type OtherList } from '../../model/definitions/changes.js';
import { listOf } from '../../model/definitions/subschemas.js';
import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import { listChoices } from '../../util/text/nearest.js';
import { ChoiceError } from './choose-server.js';
import type { FreshServer, FreshServers } from './fresh-servers.js';

/** A prompt, a resource or a template. */
export interface Offering {
  server: FreshServer;
  list: OtherList;
  /** Its name or URI. */
  key: string;
  item: JsonObject;
}

/** The items of some lists, from every server. A list that cannot be read is a fault, and hides no other. */
export async function offeringsOf(
  servers: FreshServer[],
  lists: OtherList[],
): Promise<{ found: Offering[]; faults: string[] }> {
  const listings = await Promise.all(
    servers.flatMap((server) =>
      lists.map(async (list) => {
        const { items, faults } = await server
          .list(list)
          .catch((error: unknown) => ({ items: [], faults: [messageOf(error)] }));
        return {
          faults,
          found: items.map((item) => ({ server, list, item, key: String(item[OTHER_LISTS[list][1]]) })),
        };
      }),
    ),
  );
  return { found: listings.flatMap(({ found }) => found), faults: listings.flatMap(({ faults }) => faults) };
}

/** A prompt's arguments, with "?" after an optional one. */
export const argumentsOf = ({ item }: Offering): string =>
  oneLine(
    listOf(item.arguments)
      .filter(isObject)
      .map(({ name, required }) => `${String(name)}${required ? '' : '?'}`)
      .join(', '),
    100,
  );

/** The server that has a prompt or a resource. The only server is asked even for one that it does not list. */
export async function serverOffering(
  fresh: FreshServers,
  kind: 'prompt' | 'resource',
  wanted: string,
  name?: string,
): Promise<FreshServer> {
  const { servers, faults } = await fresh.all(name);
  if (servers[0] && servers.length + faults.length === 1) return servers[0];
  const { found } = await offeringsOf(servers, kind === 'prompt' ? ['prompts'] : ['resources', 'resourceTemplates']);
  const fits = ({ list, key }: Offering): boolean =>
    list === 'resourceTemplates' ? wanted.startsWith(key.replace(/\{.*/s, '')) : key === wanted;
  const [server, ...others] = new Set(found.filter(fits).map((it) => it.server));
  if (server && !others.length) return server;
  const lack = server
    ? `Several servers have the ${kind} "${wanted}".`
    : `No server lists the ${kind} "${wanted}".${listChoices(
        wanted,
        found.map(({ key }) => key),
        `${kind}s`,
      )}`;
  throw new ChoiceError([...faults, `${lack} Name the "server" to use.`].join('\n'));
}
