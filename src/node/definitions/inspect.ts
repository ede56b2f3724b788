import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { type Definitions, OTHER_LISTS, type OtherList } from '../../model/definitions/changes.js';
import type { Finding } from '../../model/definitions/finding.js';
import { lintTools } from '../../model/definitions/lint.js';
import { withoutFolders } from '../../model/replay/carrier.js';
import type { Tool } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject, roundNumbers } from '../../util/json/json.js';
import type { FreshServer } from '../servers/fresh-servers.js';

/** SDK 1 reads every schema as this dialect. */
const DRAFT_7 = { $schema: 'http://json-schema.org/draft-07/schema#' };

/** The rules that a page can check name the usual faults. The SDK's own validator finds the rest. */
function compileFault({ name, outputSchema }: Tool): Finding[] {
  if (!isObject(outputSchema)) return [];
  for (const [version, dialect] of [
    [2, {}],
    [1, DRAFT_7],
  ] as const) {
    try {
      new AjvJsonSchemaValidator().getValidator({ ...(roundNumbers(outputSchema) as object), ...dialect });
    } catch (error) {
      const message = `The client of the TypeScript SDK ${version} refuses its outputSchema: ${oneLine(messageOf(error), 300)}`;
      return [{ level: 'error', tool: name, message, fix: 'Correct the schema.' }];
    }
  }
  return [];
}

export function lintInNode(tools: Tool[], protocolVersion?: string): Finding[] {
  const found = lintTools(tools, protocolVersion);
  const faulty = new Set(found.flatMap(({ level, tool }) => (level === 'error' ? tool : [])));
  return [...found, ...tools.filter(({ name }) => !faulty.has(name)).flatMap(compileFault)];
}

/** All of a server's lists. One that may lack items is left out, and is a finding. */
export async function inspect(
  server: FreshServer,
  project: string,
): Promise<{ definitions: Definitions; faults: Finding[] }> {
  const definitions: Definitions = { tools: server.tools };
  const faults: Finding[] = [];
  const fail = (list: string, messages: string[]): void => {
    for (const message of messages) faults.push({ level: 'error', message, fix: `Mend the server's list of ${list}.` });
  };
  fail('tools', server.faults);
  for (const list of Object.keys(OTHER_LISTS) as OtherList[]) {
    const listing = await server.list(list).catch((error: unknown) => ({ items: [], faults: [messageOf(error)] }));
    fail(`${OTHER_LISTS[list][0]}s`, listing.faults);
    // A resource's size and time describe its content, and its URI may name a folder of this machine.
    const items = listing.items.map(({ size: _size, annotations: _annotations, ...item }) => item);
    if (!listing.faults.length) definitions[list] = withoutFolders({ items }, project).items as JsonObject[];
  }
  return { definitions, faults };
}
