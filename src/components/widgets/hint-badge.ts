import { css, html, nothing, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { type Hint, HINT_LABELS } from '../../model/definitions/hints.js';
import { icon, type IconName } from './icons.js';

const ICONS: Record<Hint, IconName> = {
  readOnlyHint: 'eye',
  destructiveHint: 'warning',
  idempotentHint: 'equals',
  openWorldHint: 'globe',
};

// Each ends with the protocol's default, since a missing badge does not mean that a tool is safe.
const MEANINGS: Record<Hint, string> = {
  readOnlyHint: 'The server says this tool changes nothing. Without this hint, assume that a tool makes changes.',
  destructiveHint:
    'The server says this tool can delete or overwrite things. The protocol assumes the same of any tool that is not read-only and does not deny it.',
  idempotentHint:
    'The server says that repeating the same call has no further effect. Without this hint, assume that it has.',
  openWorldHint:
    'The server says this tool reaches outside systems, such as the web. The protocol assumes the same of any tool that does not deny it.',
};

/** One hint. `mark` is an icon alone, for use inside something that has its own focus and help. */
export function hintBadge(hint: Hint, form: 'full' | 'compact' | 'mark'): TemplateResult {
  const label = HINT_LABELS[hint];
  const standsAlone = form !== 'mark';
  return html`<span
    class="badge ${hint} ${form}"
    part="badge"
    role="img"
    aria-label=${label}
    aria-description=${standsAlone ? MEANINGS[hint] : nothing}
    data-tip=${standsAlone ? `${label}. ${MEANINGS[hint]}` : nothing}
    tabindex=${ifDefined(standsAlone ? 0 : undefined)}
    >${icon(ICONS[hint])}${form === 'full' ? label : nothing}</span
  >`;
}

export const hintStyles = css`
  .badge {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 4px;
    height: calc(var(--_row) - 8px);
    padding: 0 7px 0 5px;
    border: 1px solid transparent;
    border-radius: var(--_radius);
    background: color-mix(in srgb, currentColor 11%, var(--_bg));
    color: var(--_muted);
    font-size: var(--_small);
    white-space: nowrap;
    cursor: default;
  }
  .badge:focus-visible {
    outline-offset: 0;
  }
  .badge:not(.full) {
    flex: 0 1 auto;
    width: 18px;
    min-width: 0;
    height: 18px;
    padding: 0;
  }
  .badge .icon {
    flex: 0 1 auto;
    width: 13px;
    min-width: 0;
  }
  .readOnlyHint {
    color: light-dark(#0b5cce, #79b2ff);
  }
  .faulty {
    color: var(--_warning);
  }
  .openWorldHint {
    color: var(--_purple);
  }
  .destructiveHint {
    background: light-dark(#bd2020, #c93232);
    color: #fff;
    font-weight: 600;
  }
`;
