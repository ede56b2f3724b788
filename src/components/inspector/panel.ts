import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { flaggedRecordsOf } from '../../inspector/reviews/flagged-records.js';
import { viewRequestsOf } from '../../inspector/workbench/view-requests.js';
import { ShownLists } from '../../inspector/servers/shown-lists.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import '../widgets/notice-line.js';
import { Tooltips } from '../widgets/tooltips.js';
// The first view is bundled with the panel, which saves a round trip.
import '../sync/sync-view.js';
import '../tools/tools-view.js';
import { panelStyles } from './panel.styles.js';
import { serverChips } from './server-chips.js';
import { LISTS, type View, VIEWS } from './views.js';
import { unsavedReviews } from '../widgets/unsaved-reviews.js';

const NAMES = Object.keys(VIEWS) as View[];

/** The body of `<mcp-inspector>`. Private. */
@customElement('mcpi-panel')
export class Panel extends InspectorElement {
  static override styles = [baseStyles, panelStyles];

  @state() private view: View = 'Tools';
  /** A view stays once it has been shown, so that going back finds it as it was left. */
  private readonly visited = new Set<View>();
  private readonly followed = new WeakSet<object>();

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override willUpdate(): void {
    const { editor, logEntry, serverForm } = this.use(viewRequestsOf);
    this.follow(editor, 'Tools');
    this.follow(logEntry, 'Log');
    this.follow(serverForm, 'Servers');
  }

  protected override render(): TemplateResult {
    this.visited.add(this.view);
    return html`<h1 class="unseen">MCP inspector</h1>
      <div class="bar top">
        <div role="tablist" aria-label="Inspector views" @keydown=${this.onTabKey}>
          ${NAMES.map((name) => this.renderTab(name))}
        </div>
        ${serverChips(this.inspector, this.scope, () => this.show('Servers'))}
      </div>
      ${unsavedReviews(this.hasSource)} <mcpi-notices .hasTools=${true}></mcpi-notices>

      ${NAMES.map(
        (name) =>
          html`<div
            role="tabpanel"
            id=${name}
            aria-label=${name}
            ?hidden=${name !== this.view}
            @mcpi-calls-shown=${() => this.show('History')}
          >
            ${this.visited.has(name) ? VIEWS[name]() : nothing}
          </div>`,
      )}
      <mcp-sync></mcp-sync>`;
  }

  private renderTab(name: View): TemplateResult {
    const isCurrent = name === this.view;
    const count = name === 'Flagged' && this.use(flaggedRecordsOf).on(this.scope).flat().length;
    return html`<button
      role="tab"
      aria-selected=${isCurrent}
      aria-controls=${name}
      tabindex=${isCurrent ? 0 : -1}
      @click=${() => this.show(name)}
    >
      ${name} ${count ? html`<span class="count">${count}</span>` : nothing}
    </button>`;
  }

  private follow({ request }: { request?: object }, view: View): void {
    if (!request || this.followed.has(request)) return;
    this.followed.add(request);
    // A request from before this panel's first render is ignored.
    if (this.hasUpdated) this.view = view;
  }

  private show(view: View): void {
    // A view that comes back is not mounted again, and its lists may have grown old meanwhile.
    if (view !== this.view && this.visited.has(view)) this.query(ShownLists, LISTS[view] ?? []).refresh('use');
    this.view = view;
    // The focus may be in the view that is about to be hidden.
    this.renderRoot.querySelector<HTMLElement>(`[aria-controls=${view}]`)?.focus();
  }

  private onTabKey(event: KeyboardEvent): void {
    const index = NAMES.indexOf(this.view);
    const next = { ArrowRight: (index + 1) % NAMES.length, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    this.show(NAMES.at(next) ?? this.view);
  }
}
