import { html, nothing } from 'lit';
import { Chunk } from '../base/chunk.js';

const view = new Chunk('list of unsaved reviews', () => import('./unsaved-view.js'));

/** One record's unsaved review, or a summary of all. Only a page with a source can have any. */
export const unsavedReviews = (hasSource: boolean, recordId?: string): unknown =>
  hasSource
    ? view.render(() => html`<mcpi-unsaved-reviews .recordId=${recordId}></mcpi-unsaved-reviews>`, nothing)
    : nothing;
