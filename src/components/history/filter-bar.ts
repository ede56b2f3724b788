import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import { formatTime, iso } from '../../util/format.js';
import { fromWallClock, toWallClock } from '../../util/wall-clock.js';
import { statusLabel } from '../../model/labels.js';
import { HINT_LABELS } from '../../model/definitions/hints.js';
import { type Session, STATUSES } from '../../model/types.js';
import { valueOf } from '../base/events.js';
import { icon } from '../widgets/icons.js';

type Option = [value: string, label: string];
type Facet = Exclude<keyof CallFilter, 'search' | 'from' | 'to' | 'meta'>;

export interface FilterBar {
  filter: CallFilter;
  sessions: Session[];
  /** Absent when the tag is limited to one server. */
  servers?: string[];
  tools: string[];
  /** The lists that have more than a source has shown. */
  partial: Partial<Record<Facet, boolean>>;
  timeZone?: string;
  showsDates: boolean;
  toggleDates(): void;
  change(part: CallFilter): void;
  clear(): void;
  /** Called when the pointer or the focus enters the bar. */
  onEnter(event: Event): void;
}

const RATINGS: Option[] = [
  ['bad', 'Flagged'],
  ['good', 'Archived'],
  ['unrated', 'Unrated'],
];

const named = (names: string[]): Option[] => names.map((name) => [name, name]);

function sessionOption({ id, clientName, server, startedAt }: Session, timeZone: string | undefined): Option {
  return [id, [clientName || 'Unknown', server, formatTime(startedAt, timeZone)].filter(Boolean).join(' · ')];
}

export function filterBar(bar: FilterBar): TemplateResult {
  const { filter, sessions, servers, tools, timeZone, change, clear, onEnter } = bar;
  const chip = (text: string, without: CallFilter): TemplateResult =>
    html`<button class="set" aria-label="${text}: remove" @click=${() => change(without)}>
      <span class="clip">${text}</span> ${icon('close')}
    </button>`;
  const moment = (part: 'from' | 'to', word: string): unknown => {
    const time = filter[part] ? Date.parse(filter[part]) : undefined;
    if (!bar.showsDates)
      return time === undefined ? nothing : chip(`${word} ${formatTime(time, timeZone)}`, { [part]: undefined });
    const onChange = (event: Event): void => {
      const picked = fromWallClock(valueOf(event), timeZone);
      change({ [part]: picked === undefined ? undefined : iso(picked) });
    };
    const value = time === undefined ? '' : toWallClock(time, timeZone);
    return html`<label
      >${word} <input type="datetime-local" max="9999-12-31T23:59" .value=${value} @change=${onChange}
    /></label>`;
  };
  const metaChips = Object.entries(filter.meta ?? {}).map(([path, text]) =>
    chip(`${path}: ${text}`, { meta: { ...filter.meta, [path]: '' } }),
  );
  const select = (facet: Facet, all: string, options: Option[]): TemplateResult => {
    const current = filter[facet] ?? '';
    // A filter stays visible even when nothing has its value any more.
    const listed =
      !current || options.some(([value]) => value === current) ? options : [...named([current]), ...options];
    const any: Option = ['', all];
    return html`<select
      aria-label="Filter by ${facet}"
      class=${current ? 'set' : ''}
      @change=${(event: Event) => change({ [facet]: valueOf(event) || undefined })}
    >
      ${[any, ...listed].map(([value, label]) => html`<option value=${value} .selected=${live(value === current)}>${label}</option>`)}
      ${bar.partial[facet] ? html`<option disabled>Only those read so far are listed</option>` : nothing}
    </select>`;
  };
  return html`<div class="bar filters" @pointerover=${onEnter} @focusin=${onEnter}>
    <input
      type="search"
      aria-label="Search calls"
      placeholder="Search tools, arguments, results and comments"
      .value=${live(filter.search ?? '')}
      @input=${(event: Event) => change({ search: valueOf(event) })}
    />
    ${select(
      'session',
      'All sessions',
      sessions.map((session) => sessionOption(session, timeZone)),
    )}
    ${servers && select('server', 'All servers', named(servers))} ${select('tool', 'All tools', named(tools))}
    ${select(
      'status',
      'Any status',
      STATUSES.map((status) => [status, statusLabel({ status })]),
    )}
    ${select('rating', 'Any rating', RATINGS)} ${select('hint', 'Any hint', Object.entries(HINT_LABELS))}
    <button class="quiet" aria-expanded=${bar.showsDates} @click=${bar.toggleDates}>Dates</button>
    ${moment('from', 'From')} ${moment('to', 'Before')} ${metaChips}
    ${Object.values(filter).some(Boolean) ? html`<button class="quiet" @click=${clear}>Clear filters</button>` : nothing}
  </div>`;
}
