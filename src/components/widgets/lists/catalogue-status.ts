import { html, nothing, type TemplateResult } from 'lit';
import { messageOf } from '../../../util/errors.js';
import { formatCount, oneLine, plural } from '../../../util/format.js';
import type { ListKind, Server } from '../../../inspector/servers/server.js';
import type { ShownLists } from '../../../inspector/servers/shown-lists.js';
import '../servers/idle-servers.js';
import '../time-ago.js';
import { icon } from '../icons.js';
import { banner, empty } from '../notices.js';

const SHOWN_FAULTS = 3;

/** For a list's `actions` slot. A click is throttled; with Shift it asks the servers at once. */
export function refreshButton(lists: ShownLists, noun: string): TemplateResult {
  const refresh = ({ shiftKey }: MouseEvent): void => lists.refresh(shiftKey ? 'forced' : 'user');
  const tip = `Refresh ${noun}s. Hold Shift to skip the wait between refreshes.`;
  return html`<button
    slot="actions"
    class="quiet square"
    aria-label="Refresh ${noun}s"
    data-tip=${tip}
    @click=${refresh}
  >
    ${icon('rerun')}
  </button>`;
}

type ShownList = Omit<Server[ListKind]['value'], 'items'> & { items: unknown[]; server: Server; isStored: boolean };

/** A list as it is shown, which for tools may be the last visit's. */
function shownList(server: Server, kind: ListKind): ShownList {
  const stored = kind === 'tools' ? server.knownTools.stored : undefined;
  const listing = stored && { items: stored.tools, fetchedAt: stored.listedAt };
  return { ...server[kind].value, ...listing, server, isStored: Boolean(stored) };
}

/** How many there are, and how old the oldest list is, or that it is being fetched. */
export function catalogueStatus({ servers, kinds }: ShownLists, noun: string): unknown {
  const lists = servers.flatMap((server) => kinds.map((kind) => shownList(server, kind)));
  const countOf = (some: typeof lists): number => some.reduce((sum, { items }) => sum + items.length, 0);
  const total = plural(countOf(lists), noun);
  const since = (verb: string, some: typeof lists): unknown => {
    const time = Math.min(...some.map(({ fetchedAt = Infinity }) => fetchedAt));
    return time < Infinity ? html`${total}, ${verb} <mcpi-time-ago .time=${time}></mcpi-time-ago>` : 'Not listed yet';
  };
  const stored = lists.filter(({ isStored }) => isStored);
  if (countOf(stored))
    return since(countOf(stored) < countOf(lists) ? `${formatCount(countOf(stored))} stored` : 'stored', stored);
  if (lists.some(({ activity }) => activity === 'updating')) return `${total}, updating…`;
  if (lists.some(({ activity }) => activity === 'throttled')) return `${total}, updating shortly…`;
  return since(
    'updated',
    lists.filter(({ isStored }) => !isStored),
  );
}

/** A list's errors, its servers' faulty entries, and its empty and loading states, which groups show themselves. */
export function catalogueNotices({ servers, kinds }: ShownLists, noun: string, isGrouped = false): TemplateResult {
  const lists = servers.flatMap((server) => kinds.map((kind) => shownList(server, kind)));
  const faults = lists.flatMap(({ server, faults: own }) => own.map((fault) => `${server.name}: ${fault}`));
  const failed = servers.flatMap(
    (server) => lists.find((list) => list.server === server && list.error && server.live) ?? [],
  );
  const isLoading = lists.some(
    ({ server, activity }) => activity === 'updating' || server.value.status === 'connecting',
  );
  let state: unknown = nothing;
  if (!isGrouped && !lists.some(({ items }) => items.length) && !failed.length) {
    if (isLoading) state = empty(`Loading ${noun}s…`);
    else {
      const isConnected = servers.some(({ live }) => live);
      state = html`${empty(isConnected ? `No connected server has any ${noun}s.` : `Connect a server to see its ${noun}s.`)}
        <mcpi-idle-servers></mcpi-idle-servers>`;
    }
  }
  // The server's banner raises the alert. This stays when that is dismissed.
  return html`${failed.map(({ server, error }) => empty(`Cannot list the ${noun}s of ${server.name}. ${oneLine(messageOf(error), 120)}`))}
  ${faults.slice(0, SHOWN_FAULTS).map((fault) => banner('warning', fault))}
  ${faults.length > SHOWN_FAULTS ? banner('warning', `And ${faults.length - SHOWN_FAULTS} more faults.`) : nothing}
  ${state}`;
}
