import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { indexAfterKey } from '../base/arrow-keys.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { valueOf } from '../base/events.js';
import { emit } from '../base/private-events.js';
import { WatchingElement } from '../base/watching-element.js';
import { hintStyles } from './hint-badge.js';
import { empty } from './notices.js';
import { Tooltips } from './tooltips.js';
import { revealRow, virtualRows } from './virtual-rows.js';
import { virtualStyles } from './virtual.styles.js';

const ROW_HEIGHT = 42;

export interface PickItem<T = unknown> {
  key: string;
  title: string;
  /** A second, quieter line. */
  detail: string;
  /** Shown on hover and focus, and searched too. */
  help: string;
  /** Icons at the end of the first line. They must not take the focus. */
  marks?: () => unknown;
  value: T;
}

/**
 * A searchable, virtualised list to pick one item from. Private.
 * It emits `mcpi-pick`, with the item's value, and `mcpi-filter`, with the items that are left.
 */
@customElement('mcpi-pick-list')
export class PickList extends WatchingElement {
  static override styles = [
    baseStyles,
    hintStyles,
    virtualStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        min-height: 0;
      }
      input {
        width: 0;
      }
      [role='listbox'] {
        flex: 1;
        min-height: ${ROW_HEIGHT}px;
        outline: none;
      }
      [role='option'] {
        height: round(var(--_row) * 1.5, 1px);
        padding: 3px 9px;
        cursor: pointer;
      }
      [role='option']:hover {
        background: var(--_hover);
      }
      [aria-selected='true'] {
        background: var(--_selected) !important;
        box-shadow: inset 2px 0 var(--_accent);
      }
      :focus-visible > .active {
        outline: 2px solid var(--_accent);
        outline-offset: -2px;
      }
      .first {
        display: flex;
        align-items: center;
        gap: 3px;
      }
      .flags {
        display: flex;
        align-items: center;
        color: var(--_error);
        font-size: var(--_small);
      }
      .mono {
        font-size: calc(var(--_size) - 2px);
      }
      @media (forced-colors: active) {
        [aria-selected='true'] {
          border-inline-start: 4px solid Highlight;
        }
      }
    `,
  ];

  @property({ attribute: false }) items: PickItem[] = [];
  /** The key of the picked item. */
  @property() selected?: string;
  /** What the items are, in the plural: "tools". */
  @property() label = '';

  @state() private search = '';
  @state() private active = 0;
  @query('[role=listbox]') private readonly listbox?: HTMLElement;
  private shown: PickItem[] = [];
  private readonly tooltips = new Tooltips(this);

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('items') || changed.has('search')) {
      const words = this.search.toLowerCase().split(/\s+/).filter(Boolean);
      const named = ({ title, detail }: PickItem): string => `${title} ${detail}`.toLowerCase();
      const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
      // Matches by name come first, so that Enter takes the likeliest.
      this.shown = words.length
        ? [
            ...this.items.filter((item) => holdsAll(named(item))),
            ...this.items.filter(
              (item) => !holdsAll(named(item)) && holdsAll(`${named(item)} ${item.help.toLowerCase()}`),
            ),
          ]
        : this.items;
      emit(this, 'mcpi-filter', this.shown);
    }
    if (changed.has('search')) this.active = 0;
    else if (changed.has('selected') || this.active >= this.shown.length) {
      this.active = Math.max(
        0,
        this.shown.findIndex(({ key }) => key === this.selected),
      );
    }
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.get('search') !== undefined || changed.has('selected')) revealRow(this.listbox, this.active);
    this.pointAtActive();
  }

  protected override render(): TemplateResult {
    return html`<div class="bar">
        <input
          type="search"
          class="grow"
          aria-label="Search ${this.label}"
          placeholder="Search ${this.label}"
          @input=${(event: Event) => (this.search = valueOf(event))}
          @keydown=${this.onSearchKey}
        />
        <slot name="actions"></slot>
      </div>
      <slot></slot>
      ${this.shown.length ? this.renderList() : this.items.length ? empty(`No ${this.label} match this search.`) : nothing}`;
  }

  private renderList(): TemplateResult {
    const row = (item: PickItem, index: number): TemplateResult => this.renderItem(item, index);
    return html`<div
      role="listbox"
      class="virtual"
      tabindex="0"
      aria-label=${this.label}
      @keydown=${this.onListKey}
      @focus=${this.showHelp}
      @scroll=${() => requestAnimationFrame(() => this.pointAtActive())}
    >
      ${virtualRows({ items: this.shown, row, keyOf: ({ key }) => key, height: ROW_HEIGHT })}
    </div>`;
  }

  /** The active option is rendered only while it is near the view, and the list must not name a missing one. */
  private pointAtActive(): void {
    const id = this.listbox?.querySelector('.active')?.id;
    if (id) this.listbox?.setAttribute('aria-activedescendant', id);
    else this.listbox?.removeAttribute('aria-activedescendant');
  }

  private renderItem(item: PickItem, index: number): TemplateResult {
    return html`<div
      role="option"
      id="item-${index}"
      class=${index === this.active ? 'active' : ''}
      aria-selected=${item.key === this.selected}
      aria-posinset=${index + 1}
      aria-setsize=${this.shown.length}
      aria-description=${item.help}
      data-tip=${item.help}
      data-tip-beside
      @click=${() => this.pick(index)}
    >
      <div class="first"><span class="clip grow">${item.title}</span>${item.marks?.()}</div>
      <div class="clip mono muted">${item.detail}</div>
    </div>`;
  }

  private pick(index: number): void {
    const item = this.shown[index];
    if (!item) return;
    this.active = index;
    this.tooltips.show(undefined);
    emit(this, 'mcpi-pick', item.value);
  }

  private onSearchKey(event: KeyboardEvent): void {
    if (event.key === 'Enter') this.pick(0);
    else if (event.key === 'ArrowDown') this.listbox?.focus();
    else return;
    event.preventDefault();
  }

  private onListKey(event: KeyboardEvent): void {
    const next = indexAfterKey(event, this.active, this.shown.length);
    if (event.key === 'Enter' || event.key === ' ') this.pick(this.active);
    else if (next === undefined) return;
    else {
      this.active = next;
      revealRow(this.listbox, next);
      this.showHelp();
    }
    event.preventDefault();
  }

  private showHelp(): void {
    requestAnimationFrame(() => {
      const item = this.renderRoot.querySelector<HTMLElement>(':focus-visible > .active');
      if (item) this.tooltips.show(item, 400);
    });
  }
}
