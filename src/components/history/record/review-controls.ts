import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import type { Rating, RecordSummary } from '../../../model/types.js';
import { Chunk } from '../../base/chunk.js';
import { valueOf } from '../../base/events.js';
import { icon } from '../../widgets/icons.js';

export const UNRATED_COMMENT = 'Your agent sees a comment only once its record is rated Bad or Good.';

const RATE_AGAIN = {
  good: 'The answer has changed. Take the new one as the good one',
  bad: 'The answer has changed. Say that it is still wrong',
};

/** What a record's buttons show. */
export interface Rated {
  rating?: Rating | null;
  /** The answer has changed since, so the rating can be given again. */
  hasChanged?: boolean;
}

/**
 * Bad leads on to the comment. So does typing on either button, where each space would toggle the rating.
 * @param isInList A key then leaves the focus on Bad, from where the list's own keys go on.
 */
export function ratingButton(
  rating: Rating,
  rated: Rated,
  press: (rating: Rating) => void,
  focusComment: () => void,
  isInList = false,
): TemplateResult {
  const isGiven = rated.rating === rating;
  const onClick = ({ detail: clicks }: MouseEvent): void => {
    press(rating);
    if (rating === 'bad' && (!isGiven || rated.hasChanged) && (clicks || !isInList)) focusComment();
  };
  const onKey = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): void => {
    if (/^(\S|Dead|Process)$/u.test(key) && !ctrlKey && !metaKey && !altKey) focusComment();
  };
  return html`<button
    class="rate-${rating}"
    data-moves-row
    data-tip=${isGiven && rated.hasChanged ? RATE_AGAIN[rating] : nothing}
    aria-pressed=${isGiven && !rated.hasChanged}
    @click=${onClick}
    @keydown=${onKey}
  >
    ${rating === 'good' ? html`${icon('check')} Good` : html`${icon('flag')} Bad`}
  </button>`;
}

export function commentBox(text: string, type: (text: string) => void): TemplateResult {
  return html`<textarea
    rows="1"
    aria-label="Comment"
    placeholder="Comment: what should it have said?"
    .value=${live(text)}
    @input=${(event: Event) => type(valueOf(event))}
  ></textarea>`;
}

export const saveTestButton = (press: () => void): TemplateResult =>
  html`<button class="save-test" @click=${({ detail: clicks }: MouseEvent) => clicks > 1 || press()}>
    ${icon('plus')} Save as test
  </button>`;

const saver = new Chunk('test editor', () => import('../../tests/save-test.js'));

/** It saves the test as it appears, once for each `press`. */
export const testSaver = (press: object, record: RecordSummary, close: () => void): unknown =>
  saver.render(() => keyed(press, html`<mcpi-save-test .record=${record} @mcpi-close=${close}></mcpi-save-test>`));
