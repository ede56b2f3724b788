import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Rating } from '../../../model/types.js';
import { valueOf } from '../../base/events.js';
import { icon } from '../../widgets/icons.js';

export const UNRATED_COMMENT = 'Your agent sees a comment only once its record is rated Bad or Good.';

/** Pressed again, it takes the rating back. */
export function ratingButton(rating: Rating, isSet: boolean, rate: (rating: Rating | null) => void): TemplateResult {
  return html`<button
    class="rate-${rating}"
    data-moves-row
    aria-pressed=${isSet}
    @click=${() => rate(isSet ? null : rating)}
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
