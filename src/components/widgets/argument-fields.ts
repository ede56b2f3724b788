import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { ArgumentDraft } from '../../inspector/workbench/argument-draft.js';
import { valueOf } from '../base/events.js';

/** A text field per argument. The server's completions are the browser's own suggestion list. */
export function argumentFields(draft: ArgumentDraft): TemplateResult[] {
  return draft.fields.map(({ name, description, required }, index) => {
    const suggested = draft.suggested?.name === name ? draft.suggested : undefined;
    return html`<div>
      <label>
        ${name} <span class="muted" aria-hidden="true">${required ? '(required)' : nothing}</span>
        <input
          list="suggestions-${index}"
          aria-describedby="help-${index}"
          ?required=${required}
          .value=${live(draft.get(name))}
          @focus=${() => draft.suggest(name)}
          @input=${(event: Event) => draft.set(name, valueOf(event))}
        />
      </label>
      <datalist id="suggestions-${index}">
        ${suggested?.values.map((value) => html`<option value=${value}></option>`)}
      </datalist>
      <p class="caption muted" id="help-${index}">
        ${description} ${suggested?.error && `No suggestions. ${suggested.error}`}
      </p>
    </div>`;
  });
}
