import { css, html, nothing, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ActiveCall } from '../../inspector/calls/active-calls.js';
import { dot } from '../widgets/status-dot.js';

function callView({ status, progress, tool, cancel }: ActiveCall): TemplateResult {
  const label = status === 'queued' ? 'Queued' : 'Running';
  const total = progress?.total && progress.total > 0 ? progress.total : undefined;
  return html`<li>
    <span aria-hidden="true">${dot(status === 'queued' ? 'idle' : 'busy', label)}</span>
    <span class="clip">${label} <code>${tool.name}</code></span>
    <progress
      aria-label="Progress of ${tool.name}"
      max=${ifDefined(total)}
      value=${ifDefined(total && String(progress?.progress ?? 0))}
    ></progress>
    <span class="clip grow muted"
      >${progress?.message ?? (progress && [progress.progress, total].filter((n) => n !== undefined).join(' of '))}</span
    >
    <button aria-description=${tool.name} @click=${cancel}>Cancel</button>
  </li>`;
}

/** The calls in flight, each with its progress and Cancel. */
export function activeCallList(active: ActiveCall[]): unknown {
  const calls = active.filter(({ isSlow }) => isSlow);
  if (!calls.length) return nothing;
  return html`<ul class="calls" aria-label="Calls in flight">
    ${repeat(calls, ({ callId }) => callId, callView)}
  </ul>`;
}

export const activeCallListStyles = css`
  .calls {
    flex: none;
    max-height: 120px;
    overflow: auto;
    background: var(--_bg);
    font-size: var(--_small);
  }
  .calls li {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 3px 8px;
    border-top: var(--_line);
  }
  progress {
    flex: 0 1 100px;
    min-width: 30px;
    accent-color: var(--_accent);
  }
`;
