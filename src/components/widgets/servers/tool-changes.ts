import { Task } from '@lit/task';
import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { flaggedRecordsOf } from '../../../inspector/reviews/flagged-records.js';
import { savedTestsOf } from '../../../inspector/jobs/saved-tests.js';
import type { ToolsChange } from '../../../inspector/servers/known-tools.js';
import type { Server } from '../../../inspector/servers/server.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import { type ToolChange, toolChanges, toolsCalledBy } from '../../../model/definitions/tool-changes.js';
import { messageOf } from '../../../util/errors.js';
import { oneLine, plural } from '../../../util/format.js';
import { stringifyJson } from '../../../util/json/json.js';
import { lineDiff } from '../../../util/text/line-diff.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { diffStyles, diffView } from '../diff-view.js';
import { icon, iconButton } from '../icons.js';
import { Tooltips } from '../tooltips.js';

const PAGE = 20;
const LONGEST_CHANGE = 60;

const linesOf = (tool: object | undefined): string[] => (tool ? stringifyJson(tool, 2).split('\n') : []);

/** Says how many of a server's tools have changed, and opens to each one's diff, flags and tests. Private. */
@customElement('mcpi-tool-changes')
export class ToolChanges extends InspectorElement {
  static override styles = [
    baseStyles,
    diffStyles,
    css`
      :host {
        flex: none;
      }
      .banner {
        flex-wrap: nowrap;
        align-items: center;
        padding-block: 2px;
      }
      .banner > .icon {
        margin: 0;
      }
      .fold {
        padding-inline: 2px 6px;
        color: var(--_fg);
        font-weight: 600;
      }
      .changes {
        max-height: 45vh;
        overflow: auto;
        border-bottom: var(--_line);
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      section {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr));
        gap: 4px 16px;
        padding: 6px 10px;
      }
      section + section {
        border-top: var(--_line);
      }
      ul {
        list-style: none;
      }
      li .icon {
        vertical-align: -2px;
      }
      .breaking {
        color: var(--_error);
      }
    `,
  ];

  @property({ attribute: false }) server!: Server;
  @property({ attribute: false }) list!: ToolsChange;
  /** How many changes show; 0 while it is folded. */
  @state() private shown = 0;
  private changes: ToolChange[] = [];

  private readonly tests = new Task(this, {
    args: () => [this.use(savedTestsOf).linked, this.list, this.shown > 0] as const,
    task: async ([linked]) => (await linked?.library.all()) ?? [],
  });

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('list')) this.changes = toolChanges(this.list.before, this.list.after);
  }

  protected override render(): unknown {
    const { changes, shown, server } = this;
    if (!changes.length) return nothing;
    const breaking = changes.filter(({ isBreaking }) => isBreaking).length;
    const flags = changes.flatMap(({ name }) => this.flagsOn(name)).length;
    const tests = new Set(changes.flatMap(({ name }) => this.testsOf(name))).size;
    const touched = [flags && plural(flags, 'flag'), tests && plural(tests, 'test')].filter(Boolean).join(' and ');
    const facts = [`on ${server.name}`, breaking && `${breaking} breaking`, touched && `touches ${touched}`];
    return html`<div class="banner ${breaking ? 'warning' : ''}" role="status">
        ${icon(breaking ? 'warning' : 'info')}
        <button class="quiet fold" aria-expanded=${shown > 0} @click=${() => (this.shown = shown ? 0 : PAGE)}>
          ${icon('chevron')} ${plural(changes.length, 'tool')} changed
        </button>
        <span class="clip grow">${facts.filter(Boolean).join(' · ')}</span>
        ${iconButton('close', 'Dismiss', () => server.knownTools.acknowledge())}
      </div>
      ${shown ? this.renderChanges() : nothing}`;
  }

  private renderChanges(): TemplateResult {
    const { changes, shown } = this;
    const { error } = this.tests;
    const more = html`<p class="empty"><button @click=${() => (this.shown += PAGE)}>Show more</button></p>`;
    return html`<div class="changes" role="group" aria-label="Changed tools" tabindex="0">
      ${error ? html`<p class="empty">Cannot read the saved tests. ${messageOf(error)}</p>` : nothing}
      ${changes.slice(0, shown).map((change) => this.renderChange(change))} ${changes.length > shown ? more : nothing}
    </div>`;
  }

  private renderChange({ name, before, after, findings }: ToolChange): TemplateResult {
    return html`<section>
      <div>
        <h2><code>${name}</code></h2>
        <ul>
          ${findings.map(
            ({ level, message }) =>
              html`<li>${level === 'breaking' ? html`<b class="breaking">Breaking:</b>` : nothing} ${message}</li>`,
          )}
          ${this.flagsOn(name).map((flag) => html`<li>${icon('flag')} <span class="muted">Flag</span> ${flag}</li>`)}
          ${this.testsOf(name).map((test) => html`<li><span class="muted">Test</span> ${test}</li>`)}
        </ul>
      </div>
      <div>${diffView(lineDiff(linesOf(before), linesOf(after), LONGEST_CHANGE), 'before', 'now')}</div>
    </section>`;
  }

  /** A record or a test that names no server, or an unknown one, could be this one's. */
  private isOfThisServer(name: string | undefined): boolean {
    return name === this.server.name || !this.use(serversOf).all.some((server) => server.name === name);
  }

  private flagsOn(toolName: string): string[] {
    return this.use(flaggedRecordsOf)
      .flagged.filter(({ first }) => first.toolName === toolName && this.isOfThisServer(first.server))
      .map(({ first, review }) => oneLine(review?.comment || first.inputPreview, 160));
  }

  private testsOf(toolName: string): string[] {
    const all = this.tests.value ?? [];
    return all
      .filter((saved) =>
        toolsCalledBy(saved, all).some(({ tool, server }) => tool === toolName && this.isOfThisServer(server)),
      )
      .map(({ name }) => name);
  }
}
