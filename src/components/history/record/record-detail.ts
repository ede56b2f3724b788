import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { recordText } from '../../../model/records/record-text.js';
import type { Call, Rating, RecordSummary } from '../../../model/types.js';
import { formatTime } from '../../../util/format.js';
import { derived } from '../../../util/signals.js';
import { flaggedRecordsOf } from '../../../inspector/reviews/flagged-records.js';
import { OneCall } from '../../../inspector/history/one-call.js';
import { rerunsOf } from '../../../inspector/policy/reruns.js';
import { syncOf } from '../../../inspector/sync/sync.js';
import { viewRequestsOf } from '../../../inspector/workbench/view-requests.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import { activeCallsOf } from '../../../inspector/calls/active-calls.js';
import { workbenchOf } from '../../../inspector/workbench/workbench.js';
import { reviewingOf } from '../../../inspector/reviews/reviewing.js';
import { Chunk } from '../../base/chunk.js';
import { customElement } from '../../base/define.js';
import { copyText } from '../../base/files.js';
import { icon } from '../../widgets/icons.js';
import { LightDomElement } from '../../base/inspector-element.js';
import { CommentDraft } from './comment-draft.js';
import { commentBox, ratingButton, saveTestButton, testSaver, UNRATED_COMMENT } from './review-controls.js';
import { standInNotice } from './stand-in.js';
import './record-bodies.js';
import { baselineIdOf, byStart, isAnswer } from '../../../model/records/judged.js';
import { confirmation } from '../../widgets/confirmation.js';
import { recordCommand } from '../../../inspector/reviews/record-command.js';
import { unsavedReviews } from '../../widgets/unsaved-reviews.js';
import { fire } from '../../base/events.js';
import './proposal.js';
import { selfAndAncestors } from '../../base/ancestors.js';

/** Every call has a row of its own in `calls`. In `flagged` the review and the changes show without opening. */
export type RecordList = 'calls' | 'tool' | 'flagged';

const COPIED_MS = 1500;

const changes = new Chunk('comparison', () => import('../../widgets/changes/changes.js'));
const links = new Chunk('tests of this record', () => import('./record-links.js'));
const runner = new Chunk('editor', () => import('../../tool-runner/runner-view.js'));
const setup = new Chunk('setup', () => import('./record-setup.js'));

/** Under a row: what changed, input and output, the review, and what can be done with the record. Private. */
@customElement('mcpi-record-detail')
export class RecordDetail extends LightDomElement {
  @property({ attribute: false }) record!: RecordSummary;
  @property({ attribute: false }) list: RecordList = 'calls';
  /** Whether the input and the outputs show. */
  @property({ attribute: false }) open = true;
  /** A call's own row never changes, and a filter may hide the row of a rerun that was started here. */
  @state() private ownRerun?: Call;
  @state() private asking?: 'rerun' | 'delete';
  @state() private copied?: 'record' | 'command';
  /** The arguments to edit here, on a page that has no editor. */
  @state() private edited?: string;
  /** A new object for each press of Save as test. */
  @state() private saves?: object;

  private readonly comment = new CommentDraft((text, seen) =>
    this.use(reviewingOf).comment(this.record.id, text, seen),
  );

  private get shown(): RecordSummary {
    const { record, ownRerun } = this;
    return ownRerun?.rerunOf === record.id ? { ...record, latest: ownRerun } : record;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.tellResultPane(true);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.tellResultPane(false);
  }

  protected override render(): TemplateResult {
    const { shown } = this;
    const { review } = shown;
    const hasLinks = review?.rating && this.use(syncOf).files;
    return html`${this.renderChanges()}
      ${this.open ? html`<mcpi-record-bodies .record=${shown}></mcpi-record-bodies>` : nothing}
      ${review?.rating ? setup.render(() => html`<mcpi-record-setup .record=${shown}></mcpi-record-setup>`) : nothing}
      ${shown.proposal ? html`<mcpi-proposal .record=${shown}></mcpi-proposal>` : nothing}
      ${hasLinks ? links.render(() => html`<mcpi-record-links .record=${shown}></mcpi-record-links>`) : nothing}
      ${this.renderProblem()}
      ${this.may('rerun') && !this.scope ? standInNotice(this.use(serversOf), shown.first) : nothing}
      ${this.renderQuestion()}
      <div class="review">
        ${this.may('rate') ? this.renderReview() : review?.comment ? html`<p>${review.comment}</p>` : nothing}
        <div class="buttons">
          ${this.may('rate') ? nothing : this.renderSaveTest()} ${this.may('rerun') ? this.renderRerun() : nothing}
          ${this.may('execute') ? html`<button data-tip="Put these arguments in the editor, without sending them" @click=${this.edit}>Edit</button>` : nothing}
          ${this.open ? this.renderMoreActions() : nothing}
        </div>
        ${!review?.rating && this.comment.textFor(review) && this.may('rate') ? html`<p class="muted">${UNRATED_COMMENT}</p>` : nothing}
        ${this.list === 'calls' && this.may('rate') ? this.renderNewerAnswer() : nothing}
        ${shown.first.fromApp ? html`<p class="muted">Called by an app</p>` : nothing}
        ${review?.author ? html`<p class="muted">Reviewed by ${review.author}</p>` : nothing}
        <span class="unseen" role="status">${this.copied ? 'Copied' : ''}</span>
      </div>
      ${unsavedReviews(this.hasSource, shown.id)} ${this.renderRunner()}
      ${this.saves && this.may('test') ? testSaver(this.saves, shown, () => this.closeSaver()) : nothing}`;
  }

  private tellResultPane(isOpen: boolean): void {
    const isBelow = this.list === 'tool' && selfAndAncestors(this).some(({ localName }) => localName === 'mcp-tools');
    const { openBelow } = this.use(viewRequestsOf);
    const ids = new Set(openBelow.peek());
    if (isOpen && isBelow) openBelow.value = ids.add(this.record.id);
    else if (!isOpen && this.list === 'tool' && ids.delete(this.record.id)) openBelow.value = ids;
  }

  private renderReview(): TemplateResult {
    const { review } = this.record;
    return html`<div class="buttons">
        ${this.renderRating('good')}${this.renderRating('bad')}${this.renderSaveTest()}
      </div>
      ${commentBox(this.comment.textFor(review), (text) => this.attempt(() => this.comment.type(text)))}`;
  }

  /** A rating is about a record's latest answer, whichever of its rows it is given on. */
  private renderNewerAnswer(): unknown {
    const latest = this.query(OneCall, this.record.id).summary?.latest;
    if (!latest || !isAnswer(latest) || byStart(latest, this.shown.latest) <= 0) return nothing;
    return html`<p class="muted">
      Good and Bad rate this record's newer answer, from ${formatTime(latest.startedAt, this.timeZone)}:
      <span class="mono">${latest.outputPreview}</span>
    </p>`;
  }

  private renderSaveTest(): unknown {
    return this.may('test') ? saveTestButton(() => (this.saves = {})) : nothing;
  }

  private renderMoreActions(): TemplateResult {
    return html`${this.may('copy') ? html`<button @click=${this.copy}>${icon(this.copied === 'record' ? 'check' : 'copy')} Copy</button>` : nothing}
    ${this.may('copy') ? html`<button @click=${this.copyCommand}>${icon(this.copied === 'command' ? 'check' : 'copy')} Copy as command</button>` : nothing}
    ${this.may('delete') ? html`<button class="delete" data-moves-row @click=${this.onDelete}>${icon('trash')} Delete</button>` : nothing}`;
  }

  private renderChanges(): unknown {
    const { shown } = this;
    // Nothing has been called since the rating, so all there is to tell is how the rated output came about.
    const isAsRated = shown.latest.id === baselineIdOf(shown);
    if (shown.latest.id === shown.id || (isAsRated && !this.open)) return nothing;
    const record = isAsRated ? { ...shown, review: undefined } : shown;
    return changes.render(() => html`<mcpi-changes .record=${record}></mcpi-changes>`);
  }

  private renderQuestion(): unknown {
    const { first, review } = this.record;
    if (!this.asking || !this.may(this.asking)) return nothing;
    const answer = (confirmed: boolean): void => this.answer(confirmed);
    if (this.asking === 'rerun') {
      const warning = `${first.toolName} may delete or overwrite things: its server does not say that it is safe. Call it again?`;
      return confirmation(warning, 'Run anyway', answer);
    }
    const rated = review?.rating ? `, and its ${review.rating === 'bad' ? 'flag' : 'rating'} and comment` : '';
    const loss = `This is a rerun. Delete takes the whole record: its first call at ${formatTime(first.startedAt, this.timeZone)}, every rerun${rated}.`;
    return confirmation(loss, 'Delete the record', answer);
  }

  private renderRating(rating: Rating): TemplateResult {
    const { id, review } = this.record;
    const hasChanged = review?.rating === rating && derived(() => this.use(flaggedRecordsOf).hasChanged(id));
    const press = (): void =>
      this.attempt(() => this.use(reviewingOf).toggle(id, rating, review?.rating, this.getRootNode()));
    const focus = (): void => this.querySelector<HTMLElement>('.review > textarea')?.focus();
    return ratingButton(rating, { rating: review?.rating, hasChanged }, press, focus, true);
  }

  private obstacleToRerun(): string | undefined {
    const { id, first } = this.record;
    const servers = this.use(serversOf);
    const { active, rerunning } = this.use(activeCallsOf);
    if (rerunning.has(id) || active.some(({ recordId }) => recordId === id)) return 'It is running now.';
    if (!servers.within(this.scope).length) return `Connect ${first.server || 'its server'} first.`;
    return servers.route(first.server, [first.toolName]).obstacle;
  }

  private renderRerun(): TemplateResult {
    const obstacle = derived(() => this.obstacleToRerun());
    const onClick = (): void =>
      this.attempt(async () => {
        if (obstacle) return;
        if (await this.use(rerunsOf).maySend('person', this.record)) this.rerun();
        else this.asking = 'rerun';
      });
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

  private closeSaver(): void {
    this.saves = undefined;
    this.querySelector<HTMLElement>('button.save-test')?.focus();
  }

  private answer(confirmed: boolean): void {
    const { asking } = this;
    this.asking = undefined;
    this.querySelector<HTMLElement>(`button.${asking}`)?.focus();
    if (confirmed && asking) this[asking]();
  }

  private async loadArguments(): Promise<void> {
    const { first } = this.record;
    const servers = this.use(serversOf);
    const server = this.scope ? servers.require(this.scope) : servers.forEditing(first);
    const { body } = await this.use(reviewingOf).load(first);
    this.use(workbenchOf).load({ server: server.name, name: first.toolName }, body.input);
  }

  private edit(): void {
    this.attempt(async () => {
      const { editor } = this.use(viewRequestsOf);
      if (editor.isHandled.value) {
        await this.loadArguments();
        editor.request = {};
      } else if (this.edited !== undefined) this.edited = undefined;
      else {
        const { id, server, toolName } = this.record.first;
        const { input } = (await this.use(reviewingOf).load(this.record.first)).body;
        if (fire(this, 'mcp-call-edit', { id, server, toolName, input }, true)) this.edited = input;
      }
    });
  }

  private renderRunner(): unknown {
    const { edited, record } = this;
    if (edited === undefined || !this.may('execute')) return nothing;
    const server = this.use(serversOf).find(record.first.server || undefined)?.name;
    return runner.render(
      () =>
        html`<mcpi-runner-view
          .serverName=${server}
          .tool=${record.first.toolName}
          .input=${edited}
        ></mcpi-runner-view>`,
    );
  }

  private rerun(): void {
    const { id } = this.record;
    this.attempt(async () => {
      // The list of flags is not beside the editor, where another call may be half typed.
      if (this.list !== 'flagged') await this.loadArguments();
      await this.use(rerunsOf).send(id);
      if (this.list === 'calls') this.ownRerun = await this.use(reviewingOf).latestOf(id);
    });
  }

  private copy(): void {
    this.attempt(async () => {
      const record = await this.use(reviewingOf).record(this.record.id, this.shown.latest);
      await copyText(recordText(record, this.comment.textFor(this.record.review)));
      this.showCopied('record');
    });
  }

  private copyCommand(): void {
    this.attempt(async () => {
      await copyText(recordCommand(this.use(serversOf), await this.use(reviewingOf).load(this.record.first)));
      this.showCopied('command');
    });
  }

  private showCopied(what: 'record' | 'command'): void {
    this.copied = what;
    setTimeout(() => (this.copied = undefined), COPIED_MS);
  }

  private onDelete(): void {
    if (this.list === 'calls' && this.record.latest.rerunOf) this.asking = 'delete';
    else this.delete();
  }

  private delete(): void {
    this.attempt(() => this.use(reviewingOf).delete([this.record.id], this.getRootNode()));
  }
}
