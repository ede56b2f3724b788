import { html, nothing } from 'lit';
import type { Server } from '../../inspector/servers/server.js';
import { oneLine, plural } from '../../util/format.js';
import { displayName } from '../../model/labels.js';
import { declaredHints, HINT_LABELS, HINTS } from '../../model/definitions/hints.js';
import { appMarkOf } from '../../model/definitions/app.js';
import { toolFaults } from '../../model/definitions/tool-faults.js';
import type { Tool } from '../../model/types.js';
import { hintBadge } from '../widgets/hint-badge.js';
import { icon } from '../widgets/icons.js';
import type { PickItem } from '../widgets/lists/pick-list.js';
import { documentationUrl } from '../../model/definitions/documentation.js';

export interface ServerTool {
  server: Server;
  tool: Tool;
}

const HELP_LENGTH = 400;

/** Read as a row is drawn. */
export type Counts = (server: Server, toolName: string) => { flags: number; tests: number };

const flagsMark = (count: number): unknown =>
  count ? html`<span class="flags" role="img" aria-label="${count} flagged">${icon('flag')}${count}</span>` : nothing;

const testsMark = (count: number): unknown =>
  count ? html`<span class="tested" role="img" aria-label=${plural(count, 'test')}>${icon('test')}</span>` : nothing;

const appMark = (mark?: string): unknown => (mark ? html`<span class="badge full">${mark}</span>` : nothing);

function itemOf(server: Server, tool: Tool, copy: number, namesServer: boolean, counts: Counts): PickItem<ServerTool> {
  const hints = declaredHints(tool.annotations);
  const title = displayName(tool);
  const description = typeof tool.description === 'string' ? tool.description : '';
  const isStored = server.knownTools.stored !== undefined;
  return {
    key: JSON.stringify([server.name, tool.name, copy]),
    title,
    detail: [
      isStored && 'stored',
      namesServer && server.name,
      title === tool.name ? oneLine(description, 60) : tool.name,
    ]
      .filter(Boolean)
      .join(' · '),
    get help(): string {
      const denied = HINTS.filter((hint) => tool.annotations?.[hint] === false).map(
        (hint) => `not ${HINT_LABELS[hint].toLowerCase()}`,
      );
      const hintLine = `Hints: ${[...hints.map((hint) => HINT_LABELS[hint]), ...denied].join(', ') || 'none declared'}`;
      const lines = [oneLine(description, HELP_LENGTH), `Server: ${server.name}`, hintLine, documentationUrl(tool)];
      const { tests } = counts(server, tool.name);
      if (tests) lines.push(`Called by ${plural(tests, 'saved test')}`);
      if (isStored) lines.push('Stored on an earlier visit. The server has not listed it yet.');
      return lines.filter(Boolean).join('\n');
    },
    marks: () =>
      html`${flagsMark(counts(server, tool.name).flags)}${
        toolFaults(tool, server.shownTools).length
          ? html`<span class="badge mark faulty" role="img" aria-label="Faulty definition">${icon('info')}</span>`
          : nothing
      }${appMark(appMarkOf(tool))}${hints.map((hint) => hintBadge(hint, 'mark'))}${testsMark(counts(server, tool.name).tests)}`,
    group: server,
    value: { server, tool },
  };
}

/** Every server's tools as list items. Two tools with one name both get one. */
export function toolItems(servers: Server[], counts: Counts): PickItem<ServerTool>[] {
  return servers.flatMap((server) => {
    const copies = new Map<string, number>();
    return server.shownTools.map((tool) => {
      const copy = copies.get(tool.name) ?? 0;
      copies.set(tool.name, copy + 1);
      return itemOf(server, tool, copy, servers.length > 1, counts);
    });
  });
}
