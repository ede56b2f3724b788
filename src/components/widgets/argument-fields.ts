import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { ArgumentDraft, ArgumentField } from '../../inspector/workbench/argument-draft.js';
import { valueOf } from '../base/events.js';

const MAX_ROWS = 8;

/** An input drops line breaks, so text that has some, or Shift+Enter, moves the argument into a textarea. */
function takeLines(event: Event, text: string, draft: ArgumentDraft, name: string): void {
  event.preventDefault();
  const input = event.target as HTMLInputElement;
  const { parentElement: label, value, selectionStart, selectionEnd } = input;
  const head = value.slice(0, selectionStart ?? undefined) + text.replace(/\r\n?/g, '\n');
  draft.set(name, head + value.slice(selectionEnd ?? value.length));
  // By then the view has rendered.
  setTimeout(() => {
    const box = label?.querySelector('textarea');
    box?.focus();
    box?.setSelectionRange(head.length, head.length);
  });
}

function control(draft: ArgumentDraft, { name, required }: ArgumentField, index: number): TemplateResult {
  const value = draft.get(name);
  const onInput = (event: Event): void => draft.set(name, valueOf(event));
  if (draft.isMultiline(name)) {
    return html`<textarea
      rows=${Math.min(value.split('\n').length, MAX_ROWS)}
      aria-describedby="help-${index}"
      ?required=${required}
      .value=${live(value)}
      @input=${onInput}
    ></textarea>`;
  }
  // A line that was copied with its line end is still one line.
  const onText = (event: Event, text?: string | null): void =>
    void (text && /[\r\n]/.test(text.trim()) && takeLines(event, text, draft, name));
  return html`<input
    list="suggestions-${index}"
    aria-describedby="help-${index}"
    ?required=${required}
    .value=${live(value)}
    @focus=${() => draft.suggest(name)}
    @input=${onInput}
    @paste=${(event: ClipboardEvent) => onText(event, event.clipboardData?.getData('text/plain'))}
    @beforeinput=${(event: InputEvent) => onText(event, event.data)}
    @keydown=${(event: KeyboardEvent) => event.shiftKey && event.key === 'Enter' && takeLines(event, '\n', draft, name)}
  />`;
}

/** A text field per argument. The server's completions are the browser's own suggestion list. */
export function argumentFields(draft: ArgumentDraft): TemplateResult[] {
  return draft.fields.map((field, index) => {
    const { name, description, required } = field;
    const suggested = draft.suggested?.name === name ? draft.suggested : undefined;
    return html`<div>
      <label>
        ${name} <span class="muted" aria-hidden="true">${required ? '(required)' : nothing}</span>
        ${control(draft, field, index)}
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
