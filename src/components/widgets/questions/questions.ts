import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';

import { isRootsQuestion } from '../../../inspector/servers/roots.js';
import { type Question, questionsOf } from '../../../inspector/servers/questions.js';

import { baseStyles } from '../../base/styles/base.styles.js';
import { Chunk } from '../../base/chunk.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { focusedIn } from '../../base/watching-element.js';
import './call-announcer.js';

const card = new Chunk("server's question", () => import('./question-card.js'));

/** Shown whichever view is open: the oldest question that is not about roots, and call announcements. Private. */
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

  /** Where the focus was when a question took it. */
  private origin?: Element | null;

  private get open(): Question[] {
    return this.use(questionsOf).open.filter((question) => !isRootsQuestion(question));
  }

  protected override update(changed: PropertyValues): void {
    const hasFocus = this.shadowRoot?.activeElement?.localName === 'mcpi-question-card';
    const focused = focusedIn(document);
    if (this.open.length && !hasFocus && focused !== document.body) this.origin = focused;
    super.update(changed);
    if (this.open.length) return;
    if (hasFocus) (this.origin as HTMLElement | undefined)?.focus();
    this.origin = undefined;
  }

  protected override render(): TemplateResult {
    this.use(questionsOf).answering.join();
    const [question, ...later] = this.open;
    const cardView = (asked: Question): unknown =>
      keyed(asked, html`<mcpi-question-card .question=${asked} .waiting=${later.length}></mcpi-question-card>`);
    return html`<mcpi-call-announcer></mcpi-call-announcer
      >${question ? card.render(() => cardView(question)) : nothing}`;
  }
}
