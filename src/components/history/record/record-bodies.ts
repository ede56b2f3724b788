import { Task, TaskStatus } from '@lit/task';
import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';

import { reviewingOf } from '../../../inspector/reviews/reviewing.js';
import type { CallWithBody, RecordSummary } from '../../../model/types.js';
import { messageOf } from '../../../util/errors.js';
import { customElement } from '../../base/define.js';
import { LightDomElement } from '../../base/inspector-element.js';
import { cannotRead } from '../../widgets/cannot-read.js';
import { banner, empty } from '../../widgets/notices.js';
import '../../widgets/result/input.js';
import '../../widgets/result/result.js';
import { baselineIdOf } from '../../../model/records/judged.js';

/** To be shown, an output takes about four times its size, and a record that was rerun has several. */
const LARGE_BYTES = 10_000_000;

/** A record's input beside its outputs: the first, the one that was rated, and the latest. Private. */
@customElement('mcpi-record-bodies')
export class RecordBodies extends LightDomElement {
  @property({ attribute: false }) record!: RecordSummary;
  /** The latest call when the user asked to see large outputs. */
  @state() private askedAt?: string;

  private readonly calls = new Task(this, {
    // Not the record itself: a new comment must not load the bodies again.
    args: () => [
      this.callIds.join('\n'),
      this.record.latest.status,
      this.record.first.status,
      this.isHeldBack,
      this.use(reviewingOf).revision,
    ],
    task: () => (this.isHeldBack ? undefined : this.use(reviewingOf).loadAll(this.callIds)),
  });

  private get isHeldBack(): boolean {
    const { first, latest } = this.record;
    return Math.max(first.size, latest.size) > LARGE_BYTES && latest.id !== first.id && this.askedAt !== latest.id;
  }

  private get callIds(): string[] {
    const { id, latest } = this.record;
    return latest.id === id ? [id] : [...new Set([id, baselineIdOf(this.record), latest.id])];
  }

  protected override render(): unknown {
    const { value, error } = this.calls;
    const { latest } = this.record;
    if (this.isHeldBack)
      return empty(html`Its outputs are large. <button @click=${() => (this.askedAt = latest.id)}>Show them</button>`);
    if (error && this.calls.status === TaskStatus.ERROR)
      return cannotRead('this call', messageOf(error), () => this.calls.run());
    if (!value) return this.hasSource ? html`<p class="empty loading">Loading the call…</p>` : nothing;
    const [first] = value;
    if (!first) return banner('error', 'This call was deleted.');
    const rated = this.record.review?.rating === 'good' ? 'Good output' : 'Flagged output';
    const headings =
      value.length === 1 ? ['Output'] : ['First output', ...(value.length > 2 ? [rated] : []), 'Latest output'];
    const output = (call: CallWithBody, at: number): unknown =>
      html`<mcpi-result .result=${call} heading=${headings[at] ?? ''}></mcpi-result>`;
    return html`<div class="bodies">
      <mcpi-input .text=${first.body.input} .server=${first.call.server}></mcpi-input>
      ${value.map(output)}
    </div>`;
  }
}
