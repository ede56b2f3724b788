import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { formatDuration } from '../../../util/format.js';
import { formatTokens, statusLabel } from '../../../model/labels.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import { isLost, outputOfCall } from '../../../model/records/record.js';
import type { CallWithBody, RecordOutput } from '../../../model/types.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { valueOf } from '../../base/events.js';
import { copyText } from '../../base/files.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { icon, iconButton } from '../icons.js';
import { markdownStyles } from '../markdown/markdown.styles.js';
import { banner, empty } from '../notices.js';
import { statusDot } from '../status-dot.js';
import { Tooltips } from '../tooltips.js';
import { blockStyles } from './blocks.js';
import { lazily, summed } from './lazy.js';
import { notesView } from './notes-view.js';
import type { Part, PickedValue } from './parts/part.js';
import { ParsedResult } from './parsed-result.js';
import { type RenderedCall, renderersFor, type ResultRenderer } from './renderers.js';
import { resultStyles } from './result.styles.js';
import { Search } from './search.js';
import { questionsOf } from '../../../inspector/servers/questions.js';

const LONGEST_QUERY = 500;

/**
 * One call's status and output, in one of the renderers that accept it. Private.
 * The slot `facts` stands above its output, and the slot `actions` below.
 */
@customElement('mcpi-result')
export class Result extends InspectorElement {
  static override styles = [baseStyles, blockStyles, markdownStyles, resultStyles];

  @property({ attribute: false }) result?: CallWithBody;
  @property() heading = 'Output';
  /** Shown while there is no result. */
  @property() placeholder = '';
  /** The label of the renderer that the user picked. */
  @state() private picked?: string;
  /** The id of the call that was shown then. */
  @state() private pickedFor?: string;
  @state() private searched = '';
  @state() private value?: PickedValue;
  @state() private copied?: 'value' | 'path';
  @state() private isMaximised = false;
  private reading?: ParsedResult;
  private search?: Search;

  constructor() {
    super();
    new Tooltips(this);
    this.addEventListener('keydown', (event) => this.onKey(event));
    this.addEventListener('focusout', ({ relatedTarget }) => {
      // Whatever has the focus must not lie hidden behind this.
      if (relatedTarget && !this.contains(relatedTarget as Node)) this.maximise(false);
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.maximise(false);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('picked') || changed.has('result')) this.value = undefined;
    if (changed.has('value')) this.copied = undefined;
    // A server's question is shown beside the views, where it would lie hidden behind this.
    if (this.isMaximised && this.use(questionsOf).open.some(({ method }) => method !== 'roots/list'))
      this.maximise(false);
    if (!changed.has('result')) return;
    this.reading?.stop();
    this.reading = this.result && new ParsedResult(this.result);
    if (!this.result) this.maximise(false);
  }

  protected override render(): TemplateResult {
    const { reading, heading } = this;
    if (!reading || isLost(reading.result)) {
      const text = reading ? 'The output was not recorded.' : this.placeholder;
      return html`<div class="bar"><b>${heading}</b> ${reading ? statusLabel(reading.result.call) : nothing}</div>
        <div class="body">${empty(text)}</div>
        <slot name="actions"></slot>`;
    }
    const { call, body } = reading.result;
    const rendered = this.describe(reading);
    const renderers = renderersFor(rendered);
    const [best] = renderers;
    const picked = best?.isKept && this.pickedFor !== call.id ? undefined : this.picked;
    const current = renderers.find(({ label }) => label === picked) ?? best;
    const bodyOf = (renderer: ResultRenderer): TemplateResult => {
      const isShown = renderer === current;
      const show = (): unknown => renderer.render(isShown ? rendered : this.describe(reading, () => nothing));
      // prettier-ignore
      return html`<div class="body ${call.status}" role="group" aria-label=${heading} tabindex="0" ?hidden=${!isShown}>${renderer.chunk ? renderer.chunk.render(show) : show()}${isShown ? notesView(body, call.status === 'failed') : nothing}</div>`;
    };
    const bodies = renderers.filter((renderer) => renderer === current || renderer.isKept);
    // `repeat` makes the body anew for each result. With `keyed`, every earlier result would stay in memory.
    return html`<div class="bar ${call.status}">
        <div class="facts">
          <b>${heading}</b>
          ${call.toolName ? html`<span aria-hidden="true">${statusDot(call)}</span><span class="status">${statusLabel(call)}</span>` : nothing}
          <span class="muted clip">
            ${hasEnded(call) && call.toolName ? `${call.durationMs === null ? '' : `${formatDuration(call.durationMs)} · `}${formatTokens(call.tokens, call.tokensExact)} tokens` : nothing}
          </span>
        </div>
        <div class="tools">
          ${current?.isSearchable ? this.renderSearch() : nothing}
          ${renderers.slice(1).map((renderer) => this.renderToggle(renderer, renderer === current))}
          ${iconButton(this.isMaximised ? 'restore' : 'maximise', this.isMaximised ? 'Restore' : 'Maximise', () => this.maximise(!this.isMaximised))}
        </div>
      </div>
      <slot name="facts"></slot>${this.renderProblem()} ${repeat(bodies, ({ label }) => `${call.id} ${label}`, bodyOf)}
      ${this.renderValue()} <slot name="actions"></slot>`;
  }

  private renderParts(parts: Part[] | undefined): unknown {
    const error = this.reading?.error;
    const search = this.searchOf(parts);
    if (!parts && error) return banner('error', `This result cannot be shown in this way, but Raw has it. ${error}`);
    if (!parts) return html`<p class="empty loading">Reading the result…</p>`;
    const pick = (value: PickedValue): void => void (this.value = value);
    const copy = (text: string): void => this.copy('value', text);
    const wanted = search?.currentPart ? parts.indexOf(search.currentPart) : -1;
    return lazily({
      count: parts.length,
      draw: (index) => {
        const part = parts[index]!;
        return html`<div class="block">${part.draw({ marks: search?.marksOf(part), pick, copy })}</div>`;
      },
      linesOf: summed(parts.map(({ lines }) => lines + 1)),
      isWanted: (from, to) => wanted >= from && wanted < to,
    });
  }

  /** The search goes on in each new result, and in each way to show it. */
  private searchOf(parts: Part[] | undefined): Search | undefined {
    const { searched, search: before } = this;
    if (before?.query === searched && before.parts === parts) return before;
    before?.stop();
    const search = searched && parts ? new Search(searched, parts, (value) => (this.value = value)) : undefined;
    if (search) queueMicrotask(() => this.attempt(() => search.run()));
    return (this.search = search);
  }

  private renderSearch(): TemplateResult {
    const { search } = this;
    const onKey = ({ key, shiftKey, isComposing }: KeyboardEvent): void => {
      if (key === 'Enter' && !isComposing) search?.move(shiftKey ? -1 : 1);
    };
    return html`<input
        type="search"
        aria-label="Search the result"
        placeholder="Search the result"
        maxlength=${LONGEST_QUERY}
        .value=${this.searched}
        @input=${(event: Event) => (this.searched = valueOf(event))}
        @keydown=${onKey}
      />
      <span class="muted" role="status">${search?.status}</span>
      ${
        search
          ? [
              iconButton('up', 'Previous match', () => search.move(-1)),
              iconButton('down', 'Next match', () => search.move(1)),
            ]
          : nothing
      }`;
  }

  /** With no toggle pressed, the best renderer shows the result. */
  private renderToggle({ label }: ResultRenderer, isOn: boolean): TemplateResult {
    const toggle = (): void => void ([this.picked, this.pickedFor] = [isOn ? undefined : label, this.result?.call.id]);
    return html`<button class="quiet" aria-pressed=${isOn} @click=${toggle}>${label}</button>`;
  }

  private renderValue(): unknown {
    const { value, copied } = this;
    if (!value) return nothing;
    const button = (what: 'value' | 'path', text: () => string): TemplateResult =>
      html`<button class="quiet" @click=${() => this.copy(what, text())}>
        ${icon(copied === what ? 'check' : 'copy')} Copy ${what}
      </button>`;
    return html`<div class="picked">
      <code class="clip grow muted" title=${value.path}>${value.path}</code>
      ${this.allows('copy') ? [button('value', () => value.text()), button('path', () => value.path)] : nothing}
      <span class="unseen" role="status">${copied && `Copied the ${copied}`}</span>
    </div>`;
  }

  private copy(what: 'value' | 'path', text: string): void {
    if (!this.allows('copy')) return;
    this.attempt(async () => {
      await copyText(text);
      this.copied = what;
    });
  }

  /** In the top layer, where no pane clips it. It stays where it is in the DOM, and so keeps its state. */
  private maximise(isOn: boolean): void {
    if (isOn === this.isMaximised) return;
    this.isMaximised = isOn;
    this.popover = isOn ? 'manual' : null;
    if (isOn) this.showPopover();
  }

  private onKey(event: KeyboardEvent): void {
    const box = this.renderRoot.querySelector('input');
    const isInBox = box === this.shadowRoot?.activeElement;
    if (event.key === 'Escape' && !(isInBox && this.searched)) this.maximise(false);
    // The browser's own search sees only what is drawn. A second press reaches it.
    if (box && !isInBox && event.key === 'f' && (event.ctrlKey || event.metaKey) && !event.shiftKey) {
      event.preventDefault();
      box.select();
      box.focus();
    }
  }

  /** With getters, so that a big result is not drawn again for a change in a list that its renderer never read. */
  private describe(
    reading: ParsedResult,
    draw: RenderedCall['draw'] = (parts) => this.renderParts(parts),
  ): RenderedCall {
    const servers = this.use(serversOf);
    const { result } = reading;
    const { server, toolName } = result.call;
    let output: RecordOutput | undefined;
    return {
      result,
      reading,
      draw,
      get output() {
        return (output ??= outputOfCall(result));
      },
      get server() {
        return servers.find(server, toolName);
      },
      get tool() {
        return this.server?.tools.value.items.find(({ name }) => name === toolName);
      },
    };
  }
}
