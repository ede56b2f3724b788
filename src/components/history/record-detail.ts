import { Task } from '@lit/task';
import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { recordText } from '../../model/records/record-text.js';
import { messageOf } from '../../util/errors.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { CallWithBody, Rating, RecordSummary } from '../../model/types.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { activeCallsOf } from '../../inspector/calls/active-calls.js';
import { workbenchOf } from '../../inspector/workbench/workbench.js';
import { reviewingOf } from '../../inspector/history/reviewing.js';
import '../widgets/result/input.js';
import '../widgets/result/result.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';
import { valueOf } from '../base/events.js';
import { copyText } from '../base/files.js';
import { icon } from '../widgets/icons.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, question } from '../widgets/notices.js';
import { CommentDraft } from './comment-draft.js';
import { standInNotice } from './stand-in.js';

const COPIED_MS = 1500;

const diff = new Chunk('comparison', () => import('./output-changes.js'));
const testEditor = new Chunk('test editor', () => import('../tests/save-test.js'));

/** An open row: input and output, the review, and what can be done with the record. Private. */
export class RecordDetail extends InspectorElement {
  @property({ attribute: false }) record!: RecordSummary;
  @state() private isAsking = false;
  @state() private copied?: 'record' | 'command';
  @state() private isSavingTest = false;

  private readonly comment = new CommentDraft((text) => this.use(reviewingOf).comment(this.record.id, text));
  private readonly bodies = new Task(this, {
    // Not the record itself: a new comment must not load the bodies again.
    args: () => [this.record.latest.id, this.record.latest.status, this.record.first.status],
    task: async (): Promise<[first: CallWithBody, latest: CallWithBody]> => {
      const { first, latest } = this.record;
      const firstCall = await this.use(reviewingOf).load(first);
      return [firstCall, latest.id === first.id ? firstCall : await this.use(reviewingOf).load(latest)];
    },
  });

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override render(): TemplateResult {
    const { review, first } = this.record;
    const warning = `${first.toolName} may delete or overwrite things: its server does not say that it is safe. Call it again?`;
    return html`${this.renderBodies()} ${this.renderProblem()} ${standInNotice(this.use(serversOf), first)}
      ${this.isAsking ? question(warning, 'Run anyway', (confirmed) => this.answer(confirmed)) : nothing}
      <div class="review">
        <div class="buttons">${this.renderRating('good')}${this.renderRating('bad')}</div>
        <textarea
          rows="1"
          aria-label="Comment"
          placeholder="Comment: what should it have said?"
          .value=${live(this.comment.over(review))}
          @input=${(event: Event) => this.attempt(() => this.comment.type(valueOf(event)))}
        ></textarea>
        <div class="buttons">
          ${this.renderRerun()}
          <button class="save-test" aria-expanded=${this.isSavingTest} @click=${this.toggleTestEditor}>
            ${icon('plus')} Save as test
          </button>
          <button @click=${this.copy}>${icon(this.copied === 'record' ? 'check' : 'copy')} Copy</button>
          <button @click=${this.copyCommand}>
            ${icon(this.copied === 'command' ? 'check' : 'copy')} Copy as command
          </button>
          <button @click=${this.delete}>${icon('trash')} Delete</button>
        </div>
        <span class="unseen" role="status">${this.copied ? 'Copied' : ''}</span>
      </div>
      ${this.isSavingTest ? this.renderTestEditor() : nothing} ${this.renderChanges()}`;
  }

  private renderTestEditor(): unknown {
    return testEditor.render(
      () => html`<mcpi-save-test .record=${this.record} @mcpi-close=${this.toggleTestEditor}></mcpi-save-test>`,
    );
  }

  private renderBodies(): unknown {
    const { value, error } = this.bodies;
    if (error) return banner('error', messageOf(error));
    if (!value) return nothing;
    const [first, latest] = value;
    return html`<div class="bodies">
      <mcpi-input .text=${first.body.input} .server=${first.call.server}></mcpi-input>
      <mcpi-result .result=${first} heading=${first === latest ? 'Output' : 'First output'}></mcpi-result>
      ${first === latest ? nothing : html`<mcpi-result .result=${latest} heading="Latest output"></mcpi-result>`}
    </div>`;
  }

  /** Below the buttons, so that a long comparison does not push Good out of view. */
  private renderChanges(): unknown {
    const [first, latest] = this.bodies.value ?? [];
    if (!first || !latest || first === latest || !hasEnded(latest.call)) return nothing;
    return diff.render(() => html`<mcpi-output-changes .first=${first} .latest=${latest}></mcpi-output-changes>`);
  }

  private renderRating(rating: Rating): TemplateResult {
    const isSet = this.record.review?.rating === rating;
    const toggle = (): void => this.attempt(() => this.inspector.rate(this.record.id, isSet ? null : rating));
    return html`<button class="rate-${rating}" aria-pressed=${isSet} @click=${toggle}>
      ${rating === 'good' ? html`${icon('check')} Good` : html`${icon('flag')} Bad`}
    </button>`;
  }

  private renderRerun(): TemplateResult {
    const { id, first } = this.record;
    const servers = this.use(serversOf);
    let obstacle: string | undefined;
    if (this.use(activeCallsOf).active.some(({ recordId }) => recordId === id)) obstacle = 'It is running now.';
    else if (servers.candidates(first.server, [first.toolName]).length > 1) obstacle = 'Choose its server first.';
    else if (!servers.forCall(first)) obstacle = `Connect ${first.server || 'its server'} first.`;
    const onClick = (): void => {
      if (obstacle) return;
      if (servers.isRisky({ ...this.record.latest, server: first.server })) this.isAsking = true;
      else this.rerun();
    };
    // `aria-disabled` keeps the button focusable, so the reason can be read.
    return html`<button
      class="rerun"
      aria-disabled=${Boolean(obstacle)}
      data-tip=${obstacle ?? nothing}
      aria-description=${obstacle ?? nothing}
      @click=${onClick}
    >
      ${icon('rerun')} Rerun
    </button>`;
  }

  private toggleTestEditor(): void {
    this.isSavingTest = !this.isSavingTest;
    this.querySelector<HTMLElement>('button.save-test')?.focus();
  }

  private answer(confirmed: boolean): void {
    this.isAsking = false;
    this.querySelector<HTMLElement>('button.rerun')?.focus();
    if (confirmed) this.rerun();
  }

  private rerun(): void {
    const { id, first } = this.record;
    this.attempt(async () => {
      const server = this.use(serversOf).requireForCall(first);
      const { body } = await this.use(reviewingOf).load(first);
      this.use(workbenchOf).load({ server: server.name, name: first.toolName }, body.input);
      await this.inspector.rerun(id);
    });
  }

  private copy(): void {
    this.attempt(async () => {
      const record = await this.use(reviewingOf).record(this.record.id, this.record.latest);
      await copyText(recordText(record, this.comment.over(this.record.review)));
      this.showCopied('record');
    });
  }

  private copyCommand(): void {
    this.attempt(async () => {
      const { recordCommand } = await import('../../inspector/history/record-command.js');
      await copyText(recordCommand(this.use(serversOf), await this.use(reviewingOf).load(this.record.first)));
      this.showCopied('command');
    });
  }

  private showCopied(what: 'record' | 'command'): void {
    this.copied = what;
    setTimeout(() => (this.copied = undefined), COPIED_MS);
  }

  private delete(): void {
    this.attempt(() => this.use(reviewingOf).delete([this.record.id], this.getRootNode()));
  }
}

define('mcpi-record-detail', RecordDetail);

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-record-detail': RecordDetail;
  }
}
