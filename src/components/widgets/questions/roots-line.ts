import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { type RootsAnswer, rootsOf } from '../../../inspector/servers/roots.js';
import type { Server } from '../../../inspector/servers/server.js';
import { parseRoots } from '../../../model/servers/roots.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { icon } from '../icons.js';
import { InspectorElement } from '../../base/inspector-element.js';

function describe(answer: RootsAnswer | undefined, isWaiting: boolean): string {
  if (isWaiting) return 'asks for roots';
  if (answer) return `gets these roots: ${answer.join(', ') || 'an empty list'}`;
  return answer === null ? 'gets no roots, as you chose' : 'asked for roots and got none';
}

/** One server's request for roots: a line that never takes the focus, and opens into an editor. Private. */
@customElement('mcpi-roots-line')
export class RootsLine extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      .line {
        flex-wrap: nowrap;
        background: none;
      }
      label,
      textarea {
        display: block;
        width: 100%;
      }
    `,
  ];

  @property({ attribute: false }) server!: Server;
  /** It stands where it is no notice, and so cannot be hidden. */
  @property({ attribute: false }) isFixed = false;
  @state() private isOpen = false;

  protected override render(): TemplateResult {
    const { server } = this;
    const roots = this.use(rootsOf);
    const answer = roots.answerFor(server);
    const isWaiting = roots.isWaiting(server);
    const share = (): void => this.decide(parseRoots(this.renderRoot.querySelector('textarea')?.value ?? ''));
    const editor = (): TemplateResult =>
      html`<div class="bar">
        <label>
          Roots, one absolute path or file:// URI a line
          <textarea class="mono" rows="2" spellcheck="false" .value=${answer?.join('\n') ?? ''}></textarea>
        </label>
        <button class="primary" @click=${() => this.attempt(share)}>Share</button>
        ${answer ? html`<button @click=${() => this.decide(null)}>Stop sharing</button>` : nothing}
        <span class="muted">
          A server may use these in place of the folders that it was started with.
          ${roots.needsReconnect(server) ? 'A change reconnects it.' : nothing}
        </span>
      </div>`;
    return html`<div class="bar line muted">
        ${icon('folder')}
        <span class="clip grow" role="status">${server.name} ${describe(answer, isWaiting)}</span>
        <button class="quiet toggle" aria-expanded=${this.isOpen} @click=${() => (this.isOpen = !this.isOpen)}>
          Set roots
        </button>
        <button
          class="quiet"
          ?hidden=${this.isFixed && !isWaiting}
          @click=${() => (isWaiting ? roots.decide(server, null) : roots.dismiss(server))}
        >
          ${isWaiting ? 'Decline' : 'Hide'}
        </button>
      </div>
      ${this.isOpen ? html`${editor()}${this.renderProblem()}` : nothing}`;
  }

  private decide(answer: RootsAnswer): void {
    this.use(rootsOf).decide(this.server, answer);
    this.isOpen = false;
    this.renderRoot.querySelector<HTMLElement>('.toggle')?.focus();
  }
}
