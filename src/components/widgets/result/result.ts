import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { outputText } from '../../../model/calls/content.js';
import { formatDuration } from '../../../util/format.js';
import { formatTokens, statusLabel } from '../../../model/labels.js';
import { jsonInText, stringifyJson } from '../../../util/json/json.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import { isLost, outputOfCall } from '../../../model/records/record.js';
import type { CallError, CallWithBody, RecordOutput } from '../../../model/types.js';
import { baseStyles } from '../../base/base.styles.js';
import { define } from '../../base/define.js';
import { empty } from '../notices.js';
import { statusDot } from '../status-dot.js';
import { blockStyles, blocksView, caption } from './blocks.js';
import { smartTextView, textView, valueView } from './code.js';

function errorView({ code, message, data }: CallError): TemplateResult {
  return html`<div class="block fault">
    ${code === undefined ? nothing : caption(`JSON-RPC error ${code}`)} ${textView(message)}
    ${data === undefined ? nothing : valueView(data)}
  </div>`;
}

function outputView(run: RecordOutput): TemplateResult {
  const { output, structuredContent, error, status } = run;
  if (!output.length && structuredContent === undefined && !error) {
    if (status === 'cancelled') return empty('The call was cancelled before the server answered.');
    return empty(hasEnded(run) ? 'The server returned no content.' : 'Waiting for the server…');
  }
  const structured = structuredContent === undefined ? undefined : stringifyJson(structuredContent);
  // Servers are told to repeat structured content as text. Once is enough to read.
  const isRepeated =
    structured && output.length === 1 && stringifyJson(jsonInText(outputText({ output }))) === structured;
  return html`${error ? errorView(error) : nothing} ${isRepeated ? nothing : blocksView(output)}
  ${
    structured === undefined
      ? nothing
      : html`<div class="block">
          ${caption('Structured content', isRepeated && 'the text is the same')}${smartTextView(structured)}
        </div>`
  }`;
}

/** One call's status and output, rendered or raw. Private. */
export class Result extends LitElement {
  static override styles = [
    baseStyles,
    blockStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        min-height: 0;
      }
      .body {
        flex: 1 1 auto;
        overflow: auto;
      }
      .bar {
        flex-wrap: nowrap;
        white-space: nowrap;
      }
      .bar.failed .status,
      .fault > pre:first-of-type {
        color: var(--_error);
      }
      .body.failed {
        background: color-mix(in srgb, var(--_error) 4%, transparent);
        box-shadow: inset 2px 0 var(--_error);
      }
    `,
  ];

  @property({ attribute: false }) run?: CallWithBody;
  @property() heading = 'Output';
  /** Shown while there is no run. */
  @property() placeholder = '';
  @state() private isRaw = false;

  protected override render(): TemplateResult {
    const { run, heading } = this;
    if (!run || isLost(run)) {
      const text = run ? 'The records file did not keep this output.' : this.placeholder;
      return html`<div class="bar"><b>${heading}</b></div>
        ${empty(text)}`;
    }
    const { call, body } = run;
    const raw = body.result ?? body.error;
    const content =
      this.isRaw && raw ? html`<div class="block">${smartTextView(raw)}</div>` : outputView(outputOfCall(run));
    return html`<div class="bar ${call.status}">
        <b>${heading}</b>
        <span aria-hidden="true">${statusDot(call)}</span><span class="status">${statusLabel(call)}</span>
        <span class="muted clip grow">
          ${hasEnded(call) ? `${formatDuration(call.durationMs)} · ${formatTokens(call.tokens)} tokens` : nothing}
        </span>
        <button class="quiet" aria-pressed=${this.isRaw} ?disabled=${!raw} @click=${() => (this.isRaw = !this.isRaw)}>
          Raw
        </button>
      </div>
      ${keyed(call.id, html`<div class="body ${call.status}" role="group" aria-label=${heading} tabindex="0">${content}</div>`)}`;
  }
}

define('mcpi-result', Result);
