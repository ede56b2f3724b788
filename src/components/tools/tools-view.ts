import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';

import type { Choice } from '../../inspector/workbench/workbench.js';
import { flaggedRecordsOf } from '../../inspector/reviews/flagged-records.js';
import { ShownLists } from '../../inspector/servers/shown-lists.js';
import { Selection } from '../../inspector/workbench/selection.js';
import '../widgets/notice-line.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { catalogueNotices, catalogueStatus, refreshButton } from '../widgets/lists/catalogue-status.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { fire } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty } from '../widgets/notices.js';
import '../widgets/lists/pick-list.js';
import '../widgets/sash.js';
import type { PickGroup, PickItem } from '../widgets/lists/pick-list.js';
import { splitStyles } from '../base/styles/split.styles.js';
import { Tooltips } from '../widgets/tooltips.js';
import '../tool-card/tool-card.js';
import type { PrivateEventOf } from '../base/private-events.js';
import './list-cost.js';
import { type ServerTool, toolItems } from './tool-items.js';
import { linkedTestsOf } from '../../inspector/jobs/linked-tests.js';
import type { Server } from '../../inspector/servers/server.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { VisiblePoll } from '../base/visible-poll.js';
import { connectButton, serverDot, statusOf } from '../widgets/servers/server-status.js';

const runner = new Chunk('editor', () => import('./tool-runner.js'));

/** The body of `<mcp-tools>`. Private. */
@customElement('mcpi-tools-view')
export class ToolsView extends InspectorElement {
  static override styles = [
    baseStyles,
    splitStyles,
    css`
      .side {
        flex-basis: var(--_tools, clamp(200px, 20%, 300px));
        min-width: 140px;
        border: 0;
      }
      .main,
      .work {
        display: flex;
        flex-direction: column;
      }
      /* What is slotted begins in view, and has all the room that it needs further down. */
      .work {
        flex: 0 0 var(--_work, max(100% - 170px, 66%));
      }
      .work:has(+ [hidden]) {
        flex-basis: 100%;
      }
      slot {
        display: block;
        flex: none;
      }
      mcp-tool-card {
        flex: none;
        max-height: clamp(110px, 18vh, 260px);
        overflow: auto;
      }
      mcp-tool-card:state(whole) {
        max-height: none;
      }
      mcpi-tool-runner {
        flex: 1 0 auto;
      }
      @container (width < 560px) {
        .side {
          flex-basis: auto;
          border-bottom: var(--_line);
        }
        .work {
          flex-basis: auto;
          border-bottom: var(--_line);
        }
        mcpi-sash {
          display: none;
        }
      }
    `,
  ];

  /** The name that the host asked for. */
  @property() wanted?: string;
  @property({ attribute: false }) showsAlerts = false;
  /** Which of two tools with one name the user picked. */
  @state() private picked?: ServerTool;
  @property({ attribute: false }) hasSlotted = false;
  private items: PickItem<ServerTool>[] = [];
  private groups: PickGroup[] = [];
  private listed: unknown[] = [];

  constructor() {
    super();
    new Tooltips(this);
    new VisiblePoll(this, (isFirst) => {
      const tests = this.use(linkedTestsOf).current;
      return isFirst || tests?.mayBeStale ? tests?.refresh() : undefined;
    });
  }

  private get lists(): ShownLists {
    return this.query(ShownLists, ['tools'], this.scope);
  }

  private get selection(): Selection {
    return this.query(Selection, 'tool', this.wanted, this.scope);
  }

  protected override willUpdate(): void {
    const { servers } = this.lists;
    const tests = this.use(linkedTestsOf).current;
    if (tests && !tests.listing && !tests.error) void tests.refresh();
    const listed = servers.flatMap((server) => [server, server.name, server.shownTools]);
    if (listed.length !== this.listed.length || listed.some((part, index) => part !== this.listed[index])) {
      this.items = toolItems(servers, (server, name) => ({
        flags: this.use(flaggedRecordsOf).countOf(server.name, name),
        tests: this.use(linkedTestsOf).current?.countsOf(server, this.use(serversOf).all).get(name) ?? 0,
      }));
      this.groups = servers.length > 1 ? servers.map((server) => this.groupOf(server)) : [];
      this.listed = listed;
    }
  }

  protected override render(): TemplateResult {
    const { lists, selection } = this;
    const { choice, notice } = selection;
    const item = this.itemFor(choice);
    return html`${this.showsAlerts ? html`<mcpi-notices .hasTools=${true}></mcpi-notices>` : nothing}
      <div class="split">
        <div class="side">
          <mcpi-pick-list
            class=${this.use(linkedTestsOf).current?.all.length ? 'has-tests' : ''}
            label="tools"
            .items=${this.items}
            .groups=${this.groups}
            .selected=${item?.key}
            @mcpi-pick=${this.onPick}
          >
            ${refreshButton(lists, 'tool')} ${catalogueNotices(lists, 'tool', this.groups.length > 0)}
          </mcpi-pick-list>
          <footer>
            <mcpi-list-cost></mcpi-list-cost>
            <p>${catalogueStatus(lists, 'tool')}</p>
          </footer>
        </div>
        <mcpi-sash name="tools" aria-label="Width of the tool list" aria-orientation="vertical"></mcpi-sash>
        <div class="main">
          <div class="work">
            ${notice ? banner('info', notice, () => (selection.notice = undefined)) : nothing}
            ${item ? html`<mcp-tool-card tabindex="0" .tool=${item.value.tool}></mcp-tool-card>` : nothing}
            ${
              item
                ? runner.render(
                    () =>
                      html`<mcpi-tool-runner
                        .server=${item.value.server.name}
                        .tool=${item.value.tool}
                      ></mcpi-tool-runner>`,
                  )
                : empty(
                    choice
                      ? `${choice.name} can be called once ${choice.server} is connected.`
                      : 'Pick a tool from the list to call it.',
                  )
            }
          </div>
          <mcpi-sash
            name="work"
            aria-label="Height of the arguments and the result"
            aria-orientation="horizontal"
            ?hidden=${!choice || !this.hasSlotted}
          ></mcpi-sash>
          <slot ?hidden=${!choice}></slot>
        </div>
      </div>`;
  }

  private groupOf(server: Server): PickGroup {
    return {
      key: server,
      title: server.name,
      sign: () => serverDot(server),
      controls: () => {
        const isIdle = server.value.status === 'disconnected';
        const status = statusOf(server);
        return html`<span class="muted clip">${isIdle || status === 'connected' ? nothing : status}</span
          >${connectButton(this.inspector, server, isIdle ? 'quiet' : 'quiet square')}`;
      },
    };
  }

  private itemFor(choice: Choice | undefined): PickItem<ServerTool> | undefined {
    const named = this.items.filter(
      ({ value }) => value.tool.name === choice?.name && value.server.name === choice.server,
    );
    return named.find(({ value }) => value === this.picked) ?? named[0];
  }

  private onPick({ detail }: PrivateEventOf<'mcpi-pick'>): void {
    const { server, tool } = (this.picked = detail as ServerTool);
    this.selection.pick(server, tool.name);
    fire(this, 'mcp-tool-select', { server: server.name, toolName: tool.name, tool });
  }
}
