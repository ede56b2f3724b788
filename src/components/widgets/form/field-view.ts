import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { oneLine } from '../../../util/format.js';
import { stringifyJson } from '../../../util/json/json.js';
import type { Field } from '../../../model/schema/form/field.js';
import { AS_JSON } from '../../../model/schema/form/variants.js';
import type { Warning } from '../../../model/schema/form/warnings.js';
import { valueOf } from '../../base/events.js';
import { icon } from '../icons.js';
import { pointerTo } from '../../../util/json/path.js';

export interface FormContext {
  warnings: Warning[];
  /** Call it after every change. `next` is to get the focus. */
  edited(next?: Field): void;
}

const MAX_ROWS = 8;

export const nameOf = ({ path }: Field): string => path.join('.') || 'Value';

function picker(field: Field, form: FormContext): TemplateResult {
  const { variant, variants, isListed } = field;
  const options = [...(isListed ? [undefined] : []), ...new Set([...variants, ...(variant ? [variant] : [])])];
  const onChange = ({ target }: Event): void => {
    const next = options[(target as HTMLSelectElement).selectedIndex];
    if (next) field.choose(next);
    else field.set(undefined);
    form.edited();
  };
  const isChoice = variants.every(({ kind }) => kind === 'const');
  return html`<select
    class=${variant ? '' : 'muted'}
    aria-label=${isChoice ? nameOf(field) : `Kind of ${nameOf(field)}`}
    aria-describedby="${field.id}-notes"
    @change=${onChange}
  >
    ${options.map((option) => html`<option .selected=${live(option === variant)}>${option ? field.label(option) : 'unset'}</option>`)}
  </select>`;
}

/** What an empty box stands for: unset, null and the empty string look alike otherwise. */
function stateOf({ value, control }: Field): string {
  if (value === undefined) return control === 'json' ? 'unset (JSON)' : 'unset';
  return value === null ? 'null' : value === '' ? 'empty string' : '';
}

function textBox(field: Field, form: FormContext): TemplateResult {
  const { text, control } = field;
  const onInput = (event: Event): void => {
    field.type(valueOf(event));
    form.edited();
  };
  // Not a number input, which rewrites and rounds what is typed. And a text input would drop a string's line breaks.
  return html`<textarea
    class="grow mono"
    rows=${Math.min(text.split('\n').length, MAX_ROWS)}
    spellcheck="false"
    autocapitalize="off"
    aria-label=${nameOf(field)}
    aria-describedby="${field.id}-notes"
    aria-required=${field.isRequired}
    aria-invalid=${Boolean(field.error)}
    placeholder=${stateOf(field)}
    .value=${live(text)}
    @input=${onInput}
    @keydown=${(event: KeyboardEvent) => control === 'number' && event.key === 'Enter' && event.preventDefault()}
  ></textarea>`;
}

function controls(field: Field, form: FormContext): TemplateResult {
  const { value, control, sole, parent, isListed } = field;
  const name = nameOf(field);
  const isGroup = control === 'object' || control === 'array';
  const isAbsent = value === undefined || value === null;
  const add = (): void => {
    if (isAbsent && sole) field.choose(sole);
    form.edited((control === 'array' && !(isAbsent && field.children.length) && field.addRow()) || field);
  };
  const toggleNull = (): void => {
    if (value !== null) field.set(null);
    else if (isListed && !(sole && field.hasSaved(sole))) field.set(undefined);
    else if (sole) field.choose(sole);
    form.edited();
  };
  const clear = (): void => {
    field.clear();
    form.edited(isListed ? field : parent);
  };
  const clearing = isListed ? 'Unset' : 'Remove';
  const isEmpty = control === 'array' && !field.children.length;
  return html`${sole ? nothing : picker(field, form)}
    ${control && control !== 'const' && !isGroup ? textBox(field, form) : nothing}
    ${
      isGroup && (isAbsent || control === 'array')
        ? html`<button class="add" aria-label="Add ${control === 'array' ? 'to ' : ''}${name}" @click=${add}>
              ${icon('plus')} Add
            </button>
            <span class="muted">${stateOf(field) || (isEmpty ? 'empty list' : '')}</span>`
        : nothing
    }
    <span class="end">
      ${
        sole && field.variants.length > 1
          ? html`<button class="quiet" aria-label="${name} is null" aria-pressed=${value === null} @click=${toggleNull}>
              null
            </button>`
          : nothing
      }
      ${
        parent && (value !== undefined || field.error) && (sole || !isListed)
          ? html`<button class="quiet" aria-label="${clearing} ${name}" @click=${clear}>${clearing}</button>`
          : nothing
      }
    </span>`;
}

function helpOf({ schema, key, parent, isListed, control, value, variant }: Field): string {
  if (!parent) return '';
  const letters = (text: unknown): string =>
    String(text)
      .toLowerCase()
      .replace(/[\s_-]/g, '');
  const parts = [
    typeof key === 'string' && !isListed && 'Not in the schema',
    variant === AS_JSON && control === 'json' && 'As JSON',
    letters(schema.title) !== letters(key) && schema.title,
    schema.description,
    value === undefined && 'default' in schema && `Default: ${oneLine(stringifyJson(schema.default), 80)}`,
  ];
  return parts.filter((part) => part && typeof part === 'string').join(' · ');
}

function warningOf(field: Field, warnings: Warning[]): string | undefined {
  // A listed choice is never wrong: a complaint about one comes from another branch of a union.
  if (!warnings.length || !field.parent || field.control === 'const') return undefined;
  const here = pointerTo(field.path);
  const isInside = (pointer: string): boolean => field.control === 'json' && pointer.startsWith(`${here}/`);
  const found = warnings.filter(({ pointer }) => pointer === here || isInside(pointer));
  return (found.find(({ message }) => !message.includes('subschema')) ?? found[0])?.message;
}

/** A field, and under it the fields of its properties or rows. */
export function fieldView(field: Field, form: FormContext): TemplateResult {
  const { id, parent, children, error, control, sole } = field;
  const isBare = !parent && sole && control === 'object';
  const fields = repeat(
    children,
    (child) => child.id,
    (child) => fieldView(child, form),
  );
  if (isBare) {
    return html`<div id=${id}>
      ${children.length ? fields : html`<p class="muted">The schema lists no parameters.</p>`}
    </div>`;
  }
  return html`<div class="field" id=${id}>
    <div class="line">
      ${parent ? html`<span class="name mono">${field.key}${field.isRequired ? html` <span class="warned">required</span>` : nothing}</span>` : nothing}
      <div class="controls">${controls(field, form)}</div>
    </div>
    <div class="notes" id="${id}-notes">
      <p class=${error ? 'wrong' : 'warned'}>${error ?? warningOf(field, form.warnings)}</p>
      <p class="muted">${helpOf(field)}</p>
    </div>
    ${children.length ? html`<div class=${parent ? 'nested' : ''} role="group" aria-label=${nameOf(field)}>${fields}</div>` : nothing}
  </div>`;
}
