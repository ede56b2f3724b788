import { css, html, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import type { Question } from '../../../inspector/servers/questions.js';
import { outputText, webUrl } from '../../../model/calls/content.js';
import { contentOf, defaultsText } from '../../../model/servers/elicitation.js';
import { isObject, type JsonObject } from '../../../util/json/json.js';
import { summaryOf, type Warning, warningsFor } from '../../../model/schema/form/warnings.js';
import '../form/schema-form.js';
import type { SchemaForm } from '../form/schema-form.js';
import { codeStyles, textView } from '../result/code.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { banner } from '../notices.js';
import { WatchingElement } from '../../base/watching-element.js';

type Parts = [wish: string, body: unknown, actions: unknown];

function transcript({ systemPrompt, messages }: JsonObject): string {
  const turns = (Array.isArray(messages) ? messages : []).filter(isObject);
  const lines = turns.map(({ role, content }) => `${role}: ${outputText({ output: [content].flat() })}`);
  return [...(systemPrompt ? [`system: ${systemPrompt}`] : []), ...lines].join('\n');
}

/** One elicitation or sampling request, in the page's flow. Private. */
@customElement('mcpi-question-card')
export class QuestionCard extends WatchingElement {
  static override styles = [
    baseStyles,
    codeStyles,
    css`
      section {
        border-inline-start: 3px solid var(--_accent);
      }
      .body {
        max-height: 40vh;
        overflow: auto;
        border-bottom: var(--_line);
      }
      .body > * {
        display: block;
        max-width: 760px;
        padding: 4px 8px;
        overflow-wrap: anywhere;
      }
      #message {
        white-space: pre-line;
      }
      textarea {
        display: block;
        width: 100%;
      }
      a {
        padding: 3px 8px;
        border-radius: var(--_radius);
        overflow-wrap: anywhere;
      }
    `,
  ];

  @property({ attribute: false }) question!: Question;
  /** How many questions come after this one. */
  @property({ attribute: false }) waiting = 0;
  @state() private warnings: Warning[] = [];
  @query('mcpi-schema-form') private readonly form?: SchemaForm;

  private get schema(): JsonObject {
    const { requestedSchema } = this.question.params;
    return isObject(requestedSchema) ? requestedSchema : {};
  }

  protected override firstUpdated(): void {
    // The card itself, so that keys meant for something else neither fill a field nor answer.
    this.renderRoot.querySelector('section')?.focus();
  }

  protected override render(): TemplateResult {
    const { server, method, params } = this.question;
    const isSampling = method === 'sampling/createMessage';
    const [wish, body, actions] = isSampling ? this.sampling() : params.mode === 'url' ? this.visit() : this.fillIn();
    const onKey = ({ key }: KeyboardEvent): void => void (key === 'Escape' && this.refuse('cancel'));
    return html`<section
      role="dialog"
      aria-labelledby="title"
      aria-describedby="message"
      tabindex="-1"
      @keydown=${onKey}
    >
      <div class="bar">
        <h2 class="grow" id="title">${server} asks ${wish}</h2>
        ${this.waiting ? html`<span class="muted">${this.waiting} more waiting</span>` : nothing}
      </div>
      <div class="body" role="group" aria-label="Request" tabindex="0">
        <div id="message">${isSampling ? textView(transcript(params)) : params.message}</div>
        ${body}
      </div>
      ${this.renderProblem()}
      <div class="bar">
        ${actions}
        <button @click=${() => this.refuse('decline')}>Decline</button>
        ${isSampling ? nothing : html`<button @click=${() => this.refuse('cancel')}>Cancel</button>`}
      </div>
    </section>`;
  }

  private fillIn(): Parts {
    const { schema } = this;
    return [
      'for input',
      html`<mcpi-schema-form
        .schema=${schema}
        .text=${defaultsText(schema)}
        .warnings=${this.warnings}
        @mcpi-edit=${this.onEdit}
      ></mcpi-schema-form>`,
      html`<button class="primary" @click=${() => this.attempt(() => this.accept())}>Accept</button>`,
    ];
  }

  private visit(): Parts {
    const { params, answer, resumes } = this.question;
    const accept = (): void => answer({ action: 'accept' });
    const advice = `${resumes === 'again' ? 'The server is still waiting. ' : ''}Finish on that page, then press Continue.`;
    const url = webUrl(params.url);
    return [
      'you to open a page',
      html`<pre>${params.url}</pre>
        ${url ? nothing : banner('warning', 'This is not an http or https address, so it cannot be opened.')}
        ${url && resumes ? html`<p class="muted">${advice}</p>` : nothing}`,
      // The parsed host shows a look-alike name, or a real one hidden behind a user name, for what it is.
      url &&
        html`<a
            class="primary"
            href=${url}
            target="_blank"
            rel="noopener noreferrer"
            @click=${() => resumes || accept()}
            >Open ${new URL(url).host}</a
          >${resumes ? html`<button @click=${accept}>Continue</button>` : nothing}`,
    ];
  }

  private sampling(): Parts {
    const send = (): void => {
      const content = { type: 'text', text: this.renderRoot.querySelector('textarea')?.value };
      this.question.answer({ role: 'assistant', model: 'typed-by-user', stopReason: 'endTurn', content });
    };
    return [
      "for a model's reply",
      html`<label>Reply<textarea rows="3"></textarea></label>`,
      html`<button class="primary" @click=${send}>Send</button>`,
    ];
  }

  private onEdit(): void {
    if (this.warnings.length) this.warnings = [];
  }

  private accept(): void {
    if (!this.form) return;
    const fault = this.form.revealFault();
    if (fault) throw new Error(`Not sent. ${fault}.`);
    const content = contentOf(this.form.text);
    this.warnings = warningsFor(this.schema, content).filter(({ isUnchecked }) => !isUnchecked);
    if (this.warnings.length) throw new Error(`Not sent. ${summaryOf(this.warnings)}`);
    this.question.answer({ action: 'accept', content });
  }

  private refuse(action: 'decline' | 'cancel'): void {
    const { method, answer, refuse } = this.question;
    if (method === 'elicitation/create') answer({ action });
    else refuse('The user declined the sampling request.');
  }
}
