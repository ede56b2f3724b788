import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import { type Choice, keyOf, workbenchOf } from '../../inspector/workbench/workbench.js';
import { exampleArguments } from '../../model/schema/example-arguments.js';
import { usualTaskChoice } from '../../model/servers/task-support.js';
import { senderOf } from '../../inspector/calls/execute.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { policyOf } from '../../inspector/policy/project-policy.js';
import { maySend } from '../../model/policy/permission.js';
import type { Tool } from '../../model/types.js';
import { viewRequestsOf } from '../../inspector/workbench/view-requests.js';
import { timeoutOf } from '../../inspector/workbench/timeout.js';
import '../widgets/sash.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { icon } from '../widgets/icons.js';
import { InspectorElement } from '../base/inspector-element.js';
import type { PrivateEventOf } from '../base/private-events.js';
import './arguments.js';
import type { Arguments } from './arguments.js';
import './result-pane.js';

const VIEW_KEY = 'arguments-view';
const STACKED_WIDTH = 600;
const SHORTCUT = /Mac|iP/.test(globalThis.navigator?.platform ?? '') ? '⌘ Enter' : 'Ctrl+Enter';

/** One tool's arguments and latest result, side by side. Private. */
@customElement('mcpi-tool-runner')
export class ToolRunner extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        container-type: inline-size;
      }
      .panes {
        display: flex;
        flex: 1 1 220px;
        border-top: var(--_line);
        contain: size;
      }
      .pane {
        display: flex;
        flex: 0 0 var(--_arguments, 36%);
        flex-direction: column;
        min-width: 220px;
        max-width: calc(100% - 280px);
      }
      mcpi-arguments {
        flex: 1;
      }
      .pane > .banner {
        max-height: 40%;
        overflow: auto;
      }
      .actions {
        flex-wrap: nowrap;
        border-top: var(--_line);
        border-bottom: 0;
        white-space: nowrap;
      }
      .risk {
        display: flex;
        gap: 6px;
        padding: 3px 8px;
        border-top: var(--_line);
        color: var(--_warning);
        font-size: var(--_small);
      }
      [type='checkbox'] {
        margin: 0;
        vertical-align: middle;
      }
      #timeout {
        width: 58px;
        padding-inline-end: 2px;
      }
      @container (width < ${STACKED_WIDTH}px) {
        .panes {
          flex-basis: auto;
          flex-direction: column;
          contain: none;
        }
        .pane {
          flex: none;
          min-width: 0;
          max-width: none;
          min-height: 160px;
          max-height: 340px;
          border-bottom: var(--_line);
        }
        mcpi-sash {
          display: none;
        }
        mcpi-result-pane {
          flex: 1 1 auto;
          min-height: 220px;
          max-height: 80vh;
        }
      }
    `,
  ];

  @property() server = '';
  @property({ attribute: false }) tool: Tool = { name: '' };
  /** A host's arguments. Edits of them stay in this element, so that the user's own draft is kept. */
  @property({ attribute: false }) input?: string;
  private ownText?: string;
  /** A failure to send is over once the server has connected anew. */
  private live?: object;
  /** Whether to run this tool as a task, once the user has said. */
  @state() private chosenAsTask?: boolean;
  @query('mcpi-arguments') private readonly arguments?: Arguments;

  private get choice(): Choice {
    return { server: this.server, name: this.tool.name };
  }

  /** The definition comes from the cache, and the server has not sent its own yet. */
  private get isStored(): boolean {
    return this.use(serversOf).find(this.server)?.knownTools.stored !== undefined;
  }

  /** Undefined where there is no choice. */
  private get asTask(): boolean | undefined {
    const usual = usualTaskChoice(this.tool, this.use(serversOf).find(this.server)?.value.info?.capabilities ?? {});
    return usual === undefined ? undefined : (this.chosenAsTask ?? usual);
  }

  private get hint(): string {
    return this.use(serversOf).find(this.server)?.live ? SHORTCUT : 'Connects first';
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const isOtherName = changed.has('tool') && changed.get('tool')?.name !== this.tool.name;
    const isOtherTool = changed.has('server') || isOtherName;
    if (changed.has('input') || isOtherTool) this.ownText = this.input;
    if (isOtherTool) this.chosenAsTask = undefined;
    const { live } = this.use(serversOf).find(this.server) ?? {};

    // A server that only reports a new name keeps its connection, and the reason why a call was not sent.
    if (isOtherName || (live ? live !== this.live : changed.has('server'))) this.clearProblem();
    this.live = live ?? this.live;
  }

  protected override updated(): void {
    // One with arguments of its own is no editor for a record's.
    if (this.input !== undefined) return;
    const { request } = this.use(viewRequestsOf).editor;
    const picked = this.use(workbenchOf).tool.on(this.server);
    if (!request || request.isShown || picked?.name !== this.tool.name) return;
    request.isShown = true;
    // By then the panel has switched to this view, and the editor to the tool.
    requestAnimationFrame(() => this.arguments?.focus());
  }

  protected override render(): TemplateResult {
    const { choice, tool } = this;
    const workbench = this.use(workbenchOf);
    const mayExecute = this.may('execute');
    const text = this.ownText ?? workbench.draft(choice) ?? exampleArguments(tool.inputSchema);
    const onEdit = ({ detail }: PrivateEventOf<'mcpi-edit'>): void => {
      if (this.ownText === undefined) workbench.saveDraft(choice, detail);
      else this.ownText = detail;
    };
    const hasDraft = this.ownText === undefined;
    const onTypos = ({ detail }: PrivateEventOf<'mcpi-typos'>): void =>
      void (hasDraft && workbench.saveTypos(choice, detail));
    const onView = ({ detail }: PrivateEventOf<'mcpi-view'>): void => void workbench.saved.set(VIEW_KEY, detail);
    const editor = html`<mcpi-arguments
      .text=${live(text)}
      .schema=${tool.inputSchema}
      .typos=${hasDraft ? workbench.typos(choice) : []}
      .isForm=${workbench.saved.get(VIEW_KEY) === 'form'}
      @mcpi-edit=${onEdit}
      @mcpi-typos=${onTypos}
      @mcpi-view=${onView}
    ></mcpi-arguments>`;
    return html`<div class="panes">
      <div class="pane" @keydown=${this.onKey}>
        ${keyed(keyOf(choice), editor)} ${this.renderProblem()} ${mayExecute ? this.renderWarning() : nothing}
        <div class="bar actions">
          ${
            mayExecute
              ? html`<button
                  class="primary"
                  aria-keyshortcuts="Control+Enter Meta+Enter"
                  @click=${() => this.execute('button')}
                >
                  ${icon('play')} Execute
                </button>`
              : nothing
          }
          <span class="muted clip grow">${mayExecute ? this.hint : 'Tools cannot be called from here.'}</span>
          ${mayExecute ? this.renderTaskChoice() : nothing}
          <label class="muted" ?hidden=${!mayExecute}>
            Timeout
            <input
              id="timeout"
              type="number"
              min="0.1"
              .step=${'any'}
              aria-label="Timeout in seconds"
              .value=${String(this.use(timeoutOf).ms / 1000)}
              @change=${this.takeTimeout}
            />
            s
          </label>
        </div>
      </div>
      <mcpi-sash name="arguments" aria-label="Width of the arguments" aria-orientation="vertical"></mcpi-sash>
      <mcpi-result-pane .server=${this.server} .toolName=${tool.name}></mcpi-result-pane>
    </div>`;
  }

  private renderWarning(): unknown {
    const { tool } = this;
    const server = { ...this.use(serversOf).find(this.server)?.destination, name: this.server, tools: [tool] };
    if (maySend(this.use(policyOf).current, 'person', { server, tool: tool.name })) return nothing;
    const cause = tool.annotations?.destructiveHint === true ? '' : ': the server does not say otherwise';
    return html`<p class="risk" role="note">${icon('warning')} May delete or overwrite things${cause}.</p>`;
  }

  private renderTaskChoice(): unknown {
    const { asTask } = this;
    if (asTask === undefined) return nothing;
    const toggle = (): void => void (this.chosenAsTask = !asTask);
    return html`<label class="muted"
      ><input type="checkbox" .checked=${live(asTask)} @change=${toggle} /> As a task</label
    >`;
  }

  private onKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || !this.may('execute')) return;
    event.preventDefault();
    if (!event.repeat) this.execute('keyboard');
  }

  private takeTimeout(): void {
    const field = this.renderRoot.querySelector('#timeout') as HTMLInputElement;
    const shown = String(this.use(timeoutOf).ms / 1000);
    if (field.value === shown) return;
    if (field.reportValidity() && field.valueAsNumber > 0) this.use(timeoutOf).choose(field.valueAsNumber * 1000);
    else field.value = shown;
  }

  private execute(trigger: 'button' | 'keyboard'): void {
    const { server, tool, asTask, arguments: editor } = this;
    // A shortcut leaves the focus in the field, so no `change` has come yet.
    this.takeTimeout();
    const call = { server, tool: tool.name, trigger, asTask, asStored: this.isStored ? tool : undefined };
    this.attempt(() => {
      if (!editor?.check()) return undefined;
      // In a narrow panel the result lies below, often out of view.
      if (this.clientWidth < STACKED_WIDTH)
        this.renderRoot.querySelector('mcpi-result-pane')?.scrollIntoView({ block: 'nearest' });
      const sent = this.use(senderOf)({ ...call, input: editor.text });
      const sentTo = this.use(serversOf).find(server);
      return sent.finally(() => (this.live = sentTo?.live));
    });
  }
}
