import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Rating } from '../../../model/types.js';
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

export function ratingButton(rating: Rating, rated: Rated, press: (rating: Rating) => void): TemplateResult {
  const isGiven = rated.rating === rating;
  return html`<button
    class="rate-${rating}"
    data-moves-row
    data-tip=${isGiven && rated.hasChanged ? RATE_AGAIN[rating] : nothing}
    aria-pressed=${isGiven && !rated.hasChanged}
    @click=${() => press(rating)}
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
