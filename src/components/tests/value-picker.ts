import { css, html, nothing, type TemplateResult } from 'lit';
import { formatCount, oneLine, plural } from '../../util/format.js';
import { isObject, stringifyJson } from '../../util/json/json.js';
import { formatPath, type PathStep } from '../../util/json/path.js';
import { icon } from '../widgets/icons.js';

const PAGE = 20;

export interface ValuePicker {
  /** How many children are shown of each open object or array, by path. */
  shown: ReadonlyMap<string, number>;
  show(path: string, count: number): void;
  isPicked(steps: PathStep[]): boolean;
  pick(steps: PathStep[]): void;
}

function itemView(value: unknown, steps: PathStep[], picker: ValuePicker): TemplateResult {
  const path = formatPath(steps);
  const key = html`<span class="muted">${steps.at(-1)}:</span>`;
  const size = Array.isArray(value) || isObject(value) ? Object.keys(value).length : 0;
  if (!size) {
    const text = oneLine(stringifyJson(value), 120);
    const pick = (): void => picker.pick(steps);
    return html`<li>
      <button type="button" aria-label="${path} is ${text}" aria-pressed=${picker.isPicked(steps)} @click=${pick}>
        ${key}<span class="clip">${text}</span>
      </button>
    </li>`;
  }
  const count = picker.shown.get(path) ?? 0;
  return html`<li>
    <button
      type="button"
      aria-label=${path}
      aria-expanded=${count > 0}
      @click=${() => picker.show(path, count ? 0 : PAGE)}
    >
      ${icon('chevron')}${key}<span class="muted">${plural(size, Array.isArray(value) ? 'item' : 'key')}</span>
    </button>
    ${count ? valuePicker(value as object, picker, steps) : nothing}
  </li>`;
}

/** A result's data as a tree, in which each value is a button. Only what is open is drawn. */
export function valuePicker(data: object, picker: ValuePicker, steps: PathStep[] = []): TemplateResult {
  const path = formatPath(steps);
  const count = picker.shown.get(path) ?? PAGE;
  const entries: [PathStep, unknown][] = Array.isArray(data) ? [...data.entries()] : Object.entries(data);
  const more = html`<li>
    <button type="button" class="muted" @click=${() => picker.show(path, count * 3)}>
      Show more of ${formatCount(entries.length)}
    </button>
  </li>`;
  return html`<ul class="values">
    ${entries.slice(0, count).map(([step, value]) => itemView(value, [...steps, step], picker))}
    ${entries.length > count ? more : nothing}
  </ul>`;
}

export const valuePickerStyles = css`
  .values {
    list-style: none;
  }
  .values .values {
    padding-inline-start: 14px;
  }
  .values button {
    display: flex;
    width: 100%;
    padding: 0 6px 0 25px;
    border-color: transparent;
    font-family: var(--_mono);
  }
  .values button[aria-expanded] {
    padding-inline-start: 6px;
  }
  .values button[aria-pressed='true'] {
    border-color: currentColor;
  }
`;
