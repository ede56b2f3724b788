import { css, html, nothing, type TemplateResult } from 'lit';
import type { Servers } from '../../../inspector/servers/servers.js';
import type { Subscribable } from '../../../util/emitter.js';
import { baseStyles } from '../../base/base.styles.js';
import { Chunk } from '../../base/chunk.js';
import { define } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import './call-announcer.js';

const view = new Chunk("server's question", () => import('./questions-view.js'));

/** What must reach the user whichever view is open: the servers' questions, and news of runs. Private. */
export class Questions extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
      }
    `,
  ];

  private counted?: Servers;
  private wasAsked = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.countIn(this.inspector.servers);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.countIn(undefined);
  }

  protected override sources(): Subscribable[] {
    return [this.inspector.servers.questions];
  }

  protected override willUpdate(): void {
    const { servers } = this.inspector;
    if (this.isConnected) this.countIn(servers);
    this.wasAsked ||= servers.questions.value.length > 0;
  }

  protected override render(): TemplateResult {
    return html`<mcpi-call-announcer></mcpi-call-announcer>
      ${this.wasAsked ? view.render(this, () => html`<mcpi-questions-view></mcpi-questions-view>`) : nothing}`;
  }

  private countIn(servers: Servers | undefined): void {
    const left = this.counted;
    if (left === servers) return;
    this.counted = servers;
    if (servers) servers.answerers++;
    if (!left) return;
    left.answerers--;
    // An open question holds its call for ever. A tag that is only being moved is back by then.
    setTimeout(() => {
      if (!left.answerers) for (const question of left.questions.value) question.refuse('Nobody is there to answer.');
    });
  }
}

define('mcpi-questions', Questions);
