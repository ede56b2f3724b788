import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { indexAfterKey } from '../../base/arrow-keys.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { valueOf } from '../../base/events.js';
import { emit } from '../../base/private-events.js';
import { WatchingElement } from '../../base/watching-element.js';
import { hintStyles } from '../hint-badge.js';
import { empty } from '../notices.js';
import { Tooltips } from '../tooltips.js';
import { revealRow, virtualRows } from './virtual-rows.js';
import { virtualStyles } from './virtual.styles.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import { icon } from '../icons.js';

const ROW_HEIGHT = 42;
/** A longer group scrolls by itself, so that only the rows in view are drawn. */
const LONG_GROUP = 150;

export interface PickItem<T = unknown> {
  key: string;
  title: string;
  /** A second, quieter line. */
  detail: string;
  /** Shown on hover and focus, and searched too. */
  help: string;
  /** Icons at the end of the first line. They must not take the focus. */
  marks?: () => unknown;
  /** The key of its group. */
  group?: unknown;
  value: T;
}

export interface PickGroup {
  key: unknown;
  title: string;
  /** Before and after the title. */
  sign(): unknown;
  controls(): unknown;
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
      .groups {
        position: relative;
        flex: 1;
        min-height: ${ROW_HEIGHT}px;
        overflow: auto;
      }
      .groups .bar {
        position: sticky;
        top: 0;
        z-index: 1;
        flex-wrap: nowrap;
        gap: 2px;
        min-height: 0;
        padding: 1px 4px 1px 0;
      }
      .fold {
        flex: 1;
        min-width: 0;
        padding-inline: 4px;
        color: var(--_fg);
      }
      .groups [role='listbox'] {
        min-height: 0;
        border-bottom: var(--_line);
      }
      .groups .virtual {
        height: 50vh;
      }
      .groups [role='option'] {
        position: relative;
        height: calc(var(--_row) - 2px);
        padding-inline-start: 23px;
      }
      .flags {
        display: flex;
        align-items: center;
        color: var(--_error);
        font-size: var(--_small);
      }
      /* It keeps a column of its own, so that the tools without one stand out. */
      :host(.has-tests) .first:not(:has(.tested)) {
        padding-inline-end: 17px;
      }
      .tested {
        display: flex;
        color: var(--_muted);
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

  /** With these, the items stand in their groups, one line each, until a search ranks them. */
  @property({ attribute: false }) groups: PickGroup[] = [];

  @state() private folded = new Set<unknown>();
  @state() private search = '';
  @state() private active = 0;

  private shown: PickItem[] = [];
  private readonly tooltips = new Tooltips(this);

  private get isGrouped(): boolean {
    return this.groups.length > 0 && !this.search.trim();
  }

  /** The one with the active item. */
  private get listbox(): HTMLElement | null {
    return this.renderRoot.querySelector('[role=listbox][tabindex="0"]');
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (['items', 'search', 'groups', 'folded'].some((name) => changed.has(name))) {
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
        : this.items.filter(({ group }) => !this.isGrouped || !this.folded.has(group));
      emit(this, 'mcpi-filter', this.shown);
    }
    if (changed.has('search') && !this.isGrouped) this.active = 0;
    else if (['selected', 'search', 'folded'].some((name) => changed.has(name)) || this.active >= this.shown.length) {
      this.active = Math.max(
        0,
        this.shown.findIndex(({ key }) => key === this.selected),
      );
    }
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.get('search') !== undefined || changed.has('selected')) this.revealActive();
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
      ${
        this.isGrouped
          ? html`<div class="groups">
              ${repeat(
                this.groups,
                ({ key }) => key,
                (group) => this.renderGroup(group),
              )}
            </div>`
          : this.shown.length
            ? this.renderList(this.shown, this.label)
            : this.items.length
              ? empty(`No ${this.label} match this search.`)
              : nothing
      }`;
  }

  private renderGroup({ key, title, sign, controls }: PickGroup): TemplateResult {
    const isOpen = !this.folded.has(key);
    const items = this.items.filter(({ group }) => group === key);
    const toggle = (): void => {
      this.folded = new Set(isOpen ? [...this.folded, key] : [...this.folded].filter((other) => other !== key));
    };
    return html`<div role="group" aria-label=${title}>
      <div class="bar">
        <button class="quiet fold" aria-expanded=${isOpen} @click=${toggle}>
          ${icon('chevron')}${sign()}<b class="clip">${title}</b> <span class="muted">${items.length || nothing}</span>
        </button>
        ${controls()}
      </div>
      ${isOpen && items.length ? this.renderList(items, `${this.label} of ${title}`) : nothing}
    </div>`;
  }

  /** @param items A run of those that are shown. */
  private renderList(items: PickItem[], label: string): TemplateResult {
    const from = this.shown.indexOf(items[0]!);
    const row = (item: PickItem, index: number): TemplateResult => this.renderItem(item, from, index, items.length);
    const isVirtual = !this.isGrouped || items.length > LONG_GROUP;
    // A list that stops being virtual needs a new scroller.
    return html`${keyed(
      isVirtual,
      html`<div
        role="listbox"
        class=${isVirtual ? 'virtual' : ''}
        tabindex=${this.active >= from && this.active < from + items.length ? 0 : -1}
        data-from=${from}
        aria-label=${label}
        @keydown=${this.onListKey}
        @focus=${this.showHelp}
        @scroll=${() => requestAnimationFrame(() => this.pointAtActive())}
      >
        ${isVirtual ? virtualRows({ items, row, keyOf: ({ key }) => key, height: ROW_HEIGHT }) : items.map(row)}
      </div>`,
    )}`;
  }

  private revealActive(): void {
    const { listbox } = this;
    revealRow(listbox, this.active - Number(listbox?.dataset.from));
    const [row, scroller] = [listbox?.querySelector('.active'), listbox?.closest('.groups')];
    if (!row || !scroller) return;
    // `scrollIntoView` would move the host's page too. The group's heading covers one row.
    const [{ top, bottom, height }, view] = [row.getBoundingClientRect(), scroller.getBoundingClientRect()];
    scroller.scrollTop += Math.min(top - height - view.top, Math.max(0, bottom - view.bottom));
  }

  /** The active option is rendered only while it is near the view, and the list must not name a missing one. */
  private pointAtActive(): void {
    const id = this.listbox?.querySelector('.active')?.id;
    if (id) this.listbox?.setAttribute('aria-activedescendant', id);
    else this.listbox?.removeAttribute('aria-activedescendant');
  }

  private renderItem(item: PickItem, from: number, position: number, count: number): TemplateResult {
    const index = from + position;
    return html`<div
      role="option"
      id="item-${index}"
      class=${index === this.active ? 'active' : ''}
      aria-selected=${item.key === this.selected}
      aria-posinset=${position + 1}
      aria-setsize=${count}
      aria-description=${item.help}
      data-tip=${item.help}
      data-tip-beside
      @click=${() => this.pick(index)}
    >
      <div class="first"><span class="clip grow">${item.title}</span>${item.marks?.()}</div>
      <div class=${this.isGrouped ? 'unseen' : 'clip mono muted'}>${item.detail}</div>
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
      this.performUpdate();
      this.revealActive();
      this.listbox?.focus({ preventScroll: true });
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
