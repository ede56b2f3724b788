import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { formatDuration } from '../../../util/format.js';
import { formatTokens, statusLabel } from '../../../model/labels.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import { isLost, outputOfCall } from '../../../model/records/record.js';
import type { CallWithBody, RecordOutput } from '../../../model/types.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import { baseStyles } from '../../base/base.styles.js';
import { define } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { empty } from '../notices.js';
import { statusDot } from '../status-dot.js';
import { blockStyles } from './blocks.js';
import { notesView } from './notes-view.js';
import { type RenderedCall, renderersFor, type ResultRenderer } from './renderers.js';

/** One call's status and output, in one of the renderers that accept it. Private. */
export class Result extends InspectorElement {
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
      summary {
        cursor: pointer;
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

  @property({ attribute: false }) result?: CallWithBody;
  @property() heading = 'Output';
  /** Shown while there is no result. */
  @property() placeholder = '';
  /** The label of the renderer that the user picked. */
  @state() private picked?: string;

  protected override render(): TemplateResult {
    const { result, heading } = this;
    if (!result || isLost(result)) {
      const text = result ? 'The records file did not keep this output.' : this.placeholder;
      return html`<div class="bar"><b>${heading}</b></div>
        ${empty(text)}`;
    }
    const { call } = result;
    const rendered = this.describe(result);
    const renderers = renderersFor(rendered);
    const current = renderers.find(({ label }) => label === this.picked) ?? renderers[0];
    const show = (): unknown => current?.render(rendered);
    const content = current?.chunk ? current.chunk.render(show) : show();
    const notes = notesView(result.body, call.status === 'failed');
    return html`<div class="bar ${call.status}">
        <b>${heading}</b>
        <span aria-hidden="true">${statusDot(call)}</span><span class="status">${statusLabel(call)}</span>
        <span class="muted clip grow">
          ${hasEnded(call) ? `${formatDuration(call.durationMs)} · ${formatTokens(call.tokens)} tokens` : nothing}
        </span>
        ${renderers.slice(1).map((renderer) => this.renderToggle(renderer, renderer === current))}
      </div>
      ${keyed(call.id, html`<div class="body ${call.status}" role="group" aria-label=${heading} tabindex="0">${content}${notes}</div>`)}`;
  }

  /** With no toggle pressed, the best renderer shows the result. */
  private renderToggle({ label }: ResultRenderer, isOn: boolean): TemplateResult {
    const toggle = (): void => void (this.picked = isOn ? undefined : label);
    return html`<button class="quiet" aria-pressed=${isOn} @click=${toggle}>${label}</button>`;
  }

  /** With getters, so that a big result is not drawn again for a change in a list that its renderer never read. */
  private describe(result: CallWithBody): RenderedCall {
    const servers = this.use(serversOf);
    const { server, toolName } = result.call;
    let output: RecordOutput | undefined;
    return {
      result,
      get output() {
        return (output ??= outputOfCall(result));
      },
      get server() {
        return servers.find(server, toolName);
      },
      get tool() {
        return this.server?.tools.value.items.find(({ name }) => name === toolName);
      },
    };
  }
}

define('mcpi-result', Result);

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-result': Result;
  }
}
