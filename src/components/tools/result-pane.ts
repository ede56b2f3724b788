import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { activeCallsOf } from '../../inspector/calls/active-calls.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { CallWithBody } from '../../model/types.js';
import { formatTime, iso } from '../../util/format.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty } from '../widgets/notices.js';
import '../widgets/result/result.js';
import { activeCallList, activeCallListStyles } from './active-call-list.js';
import './result-review.js';
import { repeat } from 'lit/directives/repeat.js';
import { appsOf } from '../../inspector/apps/apps.js';
import { viewRequestsOf } from '../../inspector/workbench/view-requests.js';
import { recordIdOf } from '../../model/calls/call.js';

/** A tool's newest call in this tab, with its review, and the calls in flight. Private. */
@customElement('mcpi-result-pane')
export class ResultPane extends InspectorElement {
  static override styles = [
    baseStyles,
    activeCallListStyles,
    css`
      :host,
      .outcome {
        display: flex;
        flex: 1 1 auto;
        flex-direction: column;
        min-height: 0;
      }
      :host {
        flex: 1;
      }
      mcpi-result {
        flex: 1 1 auto;
      }
      .which {
        flex: none;
        padding: 1px 8px;
        border-bottom: var(--_line);
        font-size: var(--_small);
      }
      .which[slot='actions'],
      .made .which {
        border-top: var(--_line);
        border-bottom: 0;
      }
      /* Reversed, so that it stays scrolled to the newest. */
      .made {
        display: flex;
        flex: none;
        flex-direction: column-reverse;
        max-height: 124px;
        overflow: auto;
        list-style: none;
      }
      .banner {
        border-top: var(--_line);
        border-bottom: 0;
      }
    `,
  ];

  @property() server = '';
  @property() toolName = '';
  /** The call whose comment is being written. A newer one waits, or it would get the rest of the sentence. */
  @state() private held?: CallWithBody;

  private get newest(): CallWithBody | undefined {
    return this.use(activeCallsOf).newestOf({ server: this.server, name: this.toolName });
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('server') || changed.has('toolName')) this.held = undefined;
  }

  protected override update(changed: PropertyValues): void {
    const cancel = this.shadowRoot?.activeElement?.closest('.calls button');
    super.update(changed);
    // Not to Execute or another Cancel: a call may end just as the user presses Enter.
    if (cancel?.isConnected === false) this.renderRoot.querySelector<HTMLElement>('.outcome')?.focus();
  }

  protected override render(): TemplateResult {
    const { newest } = this;
    const shown = this.held ?? newest;
    const isBelow = shown && this.use(viewRequestsOf).openBelow.value.has(recordIdOf(shown.call));
    return html`<div class="outcome" role="group" aria-label="Outcome" tabindex="-1">
      ${isBelow ? empty('This call is open in the history below.') : nothing}
      <mcpi-result
        ?hidden=${isBelow}
        heading="Result"
        placeholder="Execute the tool to see its result here."
        .result=${shown}
      >
        ${shown ? this.renderWhich(shown) : nothing} ${shown ? this.renderAppCalls(shown) : nothing}
        ${shown && hasEnded(shown.call) ? this.renderReview(shown) : nothing}
      </mcpi-result>
      ${newest && shown !== newest ? banner('info', 'A newer call shows here once you leave the comment.') : nothing}
      ${activeCallList(this.use(activeCallsOf).active)}
    </div>`;
  }

  private renderWhich({ call }: CallWithBody): TemplateResult {
    return html`<p slot="facts" class="which muted clip" title=${call.inputPreview}>
      ${call.rerunOf ? 'Rerun at' : 'Called at'}
      <time datetime=${iso(call.startedAt)}>${formatTime(call.startedAt, this.timeZone)}</time>
      with <code>${call.inputPreview}</code>
    </p>`;
  }

  private renderAppCalls({ call: opening }: CallWithBody): unknown {
    const made = this.use(appsOf).made.value;
    if (made?.openedBy !== opening.id) return nothing;
    const callView = (result: CallWithBody): TemplateResult =>
      html`<li aria-label=${result.call.toolName}>
        <p class="which clip">
          The app called <b>${result.call.toolName}</b> <code>${result.call.inputPreview}</code>
          <span class="muted">and got</span> <code>${result.call.outputPreview}</code>
        </p>
        <mcpi-result-review .result=${result}></mcpi-result-review>
      </li>`;
    return html`<ul slot="actions" class="made" aria-label="The app's calls">
        ${repeat(made.calls.toReversed(), ({ call }) => call.id, callView)}
      </ul>
      <p slot="actions" class="which clip">You called <b>${opening.toolName}</b>, which opened the app</p>`;
  }

  private renderReview(shown: CallWithBody): TemplateResult {
    const hold = (): void => void (this.held = shown);
    // Switching to another window does not end the comment.
    const release = (): void => void (document.hasFocus() && (this.held = undefined));
    return html`<mcpi-result-review
      slot="actions"
      .result=${shown}
      @input=${hold}
      @focusout=${release}
    ></mcpi-result-review>`;
  }
}
