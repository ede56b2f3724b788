import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Choice } from '../../inspector/workbench/workbench.js';
import type { Subscribable } from '../../util/emitter.js';
import '../widgets/questions/questions.js';
import '../servers/server-banners.js';
import { baseStyles } from '../base/base.styles.js';
import { catalogueNotices, catalogueStatus, refreshButton } from '../widgets/catalogue-status.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';
import { fire } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty } from '../widgets/notices.js';
import '../widgets/pick-list.js';
import type { PickItem } from '../widgets/pick-list.js';
import { splitStyles } from '../base/split.styles.js';
import { Tooltips } from '../widgets/tooltips.js';
import '../tool-card/tool-card.js';
import { type ServerTool, toolItems } from './tool-items.js';

const runner = new Chunk('editor', () => import('./tool-runner.js'));

/** The body of `<mcp-tools>`. Private. */
export class ToolsView extends InspectorElement {
  static override styles = [
    baseStyles,
    splitStyles,
    css`
      mcp-tool-card {
        max-height: max(160px, 30vh);
        overflow: auto;
      }
    `,
  ];

  /** The name that the host asked for. */
  @property() wanted?: string;
  @property({ attribute: false }) showsAlerts = false;
  @state() private notice?: string;
  /** Which of two tools with one name the user picked. */
  @state() private picked?: ServerTool;
  private isWantedPending = false;
  private items: PickItem<ServerTool>[] = [];
  private listed: unknown[] = [];

  constructor() {
    super();
    new Tooltips(this);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    for (const server of this.inspector.servers.all) if (server.live) void server.refresh('tools', 'use');
  }

  protected override sources(): Subscribable[] {
    return [this.inspector.servers, this.inspector.workbench.tool];
  }

  protected override willUpdate(changed: PropertyValues): void {
    const servers = this.inspector.servers.all;
    const listed = servers.flatMap(({ name, tools }) => [name, tools.value.items]);
    if (listed.length !== this.listed.length || listed.some((part, index) => part !== this.listed[index])) {
      this.items = toolItems(servers);
      this.listed = listed;
    }
    if (changed.has('wanted')) this.isWantedPending = Boolean(this.wanted);
    if (this.isWantedPending) this.selectWanted();
    this.forgetVanished();
  }

  protected override render(): TemplateResult {
    const servers = this.inspector.servers.all;
    const choice = this.inspector.workbench.tool.value;
    const item = this.itemFor(choice);
    return html`${this.showsAlerts ? html`<mcpi-server-banners></mcpi-server-banners><mcpi-questions></mcpi-questions>` : nothing}
      <div class="split">
        <div class="side">
          <mcpi-pick-list label="tools" .items=${this.items} .selected=${item?.key} @pick=${this.onPick}>
            ${refreshButton(servers, ['tools'], 'tool')} ${catalogueNotices(servers, ['tools'], 'tool')}
          </mcpi-pick-list>
          <footer>${catalogueStatus(servers, ['tools'], 'tool')}</footer>
        </div>
        <div class="main">
          ${this.notice ? banner('info', this.notice, () => (this.notice = undefined)) : nothing}
          ${item ? html`<mcp-tool-card tabindex="0" .tool=${item.value.tool}></mcp-tool-card>` : nothing}
          ${
            item
              ? runner.render(
                  this,
                  () =>
                    html`<mcpi-tool-runner
                      .server=${item.value.server.name}
                      .tool=${item.value.tool}
                    ></mcpi-tool-runner>`,
                )
              : empty(
                  choice
                    ? `${choice.name} can run once ${choice.server} is connected.`
                    : 'Pick a tool from the list to run it.',
                )
          }
          <slot ?hidden=${!choice}></slot>
        </div>
      </div>`;
  }

  private itemFor(choice: Choice | undefined): PickItem<ServerTool> | undefined {
    const named = this.items.filter(
      ({ value }) => value.tool.name === choice?.name && value.server.name === choice.server,
    );
    return named.find(({ value }) => value === this.picked) ?? named[0];
  }

  private onPick({ detail }: CustomEvent<ServerTool>): void {
    const { server, tool } = (this.picked = detail);
    this.notice = undefined;
    this.isWantedPending = false;
    this.inspector.workbench.tool.set({ server: server.name, name: tool.name });
    const facts = { server: server.name, toolName: tool.name };
    this.inspector.core.telemetry.emit({ type: 'tool-selected', sessionId: server.live?.session.id, ...facts });
    fire(this, 'mcp-tool-select', { ...facts, tool });
  }

  private selectWanted(): void {
    const { tool } = this.inspector.workbench;
    const named = this.items.map(({ value }) => value).filter((candidate) => candidate.tool.name === this.wanted);
    const found = named.find(({ server }) => server.name === tool.value?.server) ?? named[0];
    if (!found) return;
    this.isWantedPending = false;
    tool.set({ server: found.server.name, name: found.tool.name });
  }

  private forgetVanished(): void {
    const { servers, workbench } = this.inspector;
    const choice = workbench.tool.value;
    if (!choice || this.itemFor(choice)) return;
    const own = servers.find(choice.server);
    const judges = own ? [own] : servers.all;
    const hasListed = judges.every(
      ({ tools: { value } }) => value.fetchedAt && value.activity === 'idle' && !value.error,
    );
    if (!judges.length || !hasListed) return;
    if (!workbench.tool.isBorrowed) this.notice = `${choice.name} is no longer offered, so it was deselected.`;
    workbench.tool.set(undefined);
  }
}

define('mcpi-tools-view', ToolsView);
