import { html, type TemplateResult } from 'lit';
import { banner } from './notices.js';

/** A list's error state. */
export function cannotRead(what: string, reason: string, retry: () => unknown): TemplateResult {
  return banner('error', html`Cannot read ${what}. ${reason} <button @click=${retry}>Retry</button>`);
}
