import { html, nothing, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import type { RunSummary } from '../../inspector/jobs/saved-tests.js';
import { formatDuration, formatTime } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { mismatchDiff } from '../../model/saved-tests/mismatch-diff.js';
import { stepLabel } from '../../model/saved-tests/runner.js';
import type { Mismatch, StepResult, TestRun } from '../../model/saved-tests/types.js';
import { diffView } from '../widgets/diff-view.js';

/** A longer value may scroll, and then the keyboard must reach it. */
const SHORT_LENGTH = 100;
const STALE = 'The test has changed since this run';

const verdict = (status: StepResult['status']): TemplateResult => html`<b class=${status}>${status}</b>`;

function value(label: string, data: unknown): unknown {
  if (data === undefined) return nothing;
  const text = typeof data === 'string' ? data : stringifyJson(data);
  return html`<pre
    class="value"
    tabindex=${ifDefined(text.length > SHORT_LENGTH ? 0 : undefined)}
  ><span class="muted">${label}: </span>${text}</pre>`;
}

function mismatchView(mismatch: Mismatch): TemplateResult {
  const diff = mismatchDiff(mismatch);
  return html`<p>${mismatch.message}</p>
    ${diff.length ? diffView(diff, 'expected', 'actual') : [value('Expected', mismatch.expected), value('Actual', mismatch.actual)]}`;
}

function stepView(step: StepResult): TemplateResult {
  return html`<li>
    ${verdict(step.status)} ${stepLabel(step)} ${value('Input', step.input)} ${value('Output', step.output)}
    ${value(step.status === 'skipped' ? 'Reason' : 'Error', step.error)} ${value('Warning', step.warning)}
    ${step.failures?.map(mismatchView)} ${value('Logs', step.logs)}
  </li>`;
}

/** How a run ended and when, on one line. */
export function runLine(
  { status, stale, duration_ms, timestamp }: RunSummary,
  timeZone: string | undefined,
): TemplateResult {
  return html`${verdict(status)} ${stale ? html`<span class="stale" data-tip=${STALE}>stale</span>` : nothing}
    <span class="muted">${formatDuration(duration_ms)} · ${formatTime(Date.parse(timestamp), timeZone)}</span>`;
}

/** Every step of a run. One that ended before its first call has only a message to show. */
export function runView({ steps, message, note }: TestRun): TemplateResult {
  return html`<ul class="steps">
    ${note ? html`<li class="muted">${note}</li>` : nothing}
    ${steps.every(({ status }) => status === 'skipped') ? html`<li>${message}</li>` : nothing} ${steps.map(stepView)}
  </ul>`;
}
