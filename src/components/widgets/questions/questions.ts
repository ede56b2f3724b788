import { css, html, nothing, type TemplateResult } from 'lit';
import { questionsOf } from '../../../inspector/servers/questions.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { Chunk } from '../../base/chunk.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import './call-announcer.js';

const view = new Chunk("server's question", () => import('./questions-view.js'));

/** What must reach the user whichever view is open: the servers' questions, and news of calls. Private. */
@customElement('mcpi-questions')
export class Questions extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
      }
    `,
  ];

  private wasAsked = false;

  protected override willUpdate(): void {
    const { attendance, open } = this.use(questionsOf);
    attendance.join();
    this.wasAsked ||= open.length > 0;
  }

  protected override render(): TemplateResult {
    return html`<mcpi-call-announcer></mcpi-call-announcer>
      ${this.wasAsked ? view.render(() => html`<mcpi-questions-view></mcpi-questions-view>`) : nothing}`;
  }
}
