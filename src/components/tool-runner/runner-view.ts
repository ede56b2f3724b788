import { css, html, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Server } from '../../inspector/servers/server.js';
import { ShownLists } from '../../inspector/servers/shown-lists.js';
import { messageOf } from '../../util/errors.js';
import { stringifyJson } from '../../util/json/json.js';
import { indentJson } from '../../util/json/text.js';
import '../annotation-badges/annotation-badges.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import '../tools/tool-runner.js';
import { cannotRead } from '../widgets/cannot-read.js';
import { banner, empty } from '../widgets/notices.js';
import '../widgets/questions/questions.js';
import '../widgets/servers/idle-servers.js';
import '../widgets/servers/server-banners.js';
import { Tooltips } from '../widgets/tooltips.js';
import { viewStyles } from '../base/styles/layout.styles.js';

/** The body of `<mcp-tool-runner>`. Private. */
@customElement('mcpi-runner-view')
export class RunnerView extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      ${viewStyles}
      :host {
        overflow: auto;
      }
      .bar {
        border-bottom: 0;
      }
      mcpi-tool-runner {
        flex: 1;
      }
    `,
  ];

  @property({ attribute: false }) tool?: string;
  @property({ attribute: false }) input?: string | object;
  /** The user's choice among servers that all have the tool. */
  @state() private picked?: string;

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('tool')) this.picked = undefined;
  }

  protected override render(): TemplateResult {
    return html`<mcpi-server-banners></mcpi-server-banners><mcpi-questions></mcpi-questions>${this.renderTool()}`;
  }

  private renderTool(): TemplateResult {
    const { tool: name, input } = this;
    if (!name) return empty('No tool is set.');
    const lists = this.query(ShownLists, ['tools'], this.scope);
    const offers = lists.servers.flatMap((server) => {
      const tool = server.tools.value.items.find((item) => item.name === name);
      return tool ? [{ server, tool }] : [];
    });
    const offer = offers.length === 1 ? offers[0] : offers.find(({ server }) => server.name === this.picked);
    if (!offer) return offers.length ? this.renderChoice(offers.map(({ server }) => server)) : this.renderLack(lists);
    let text: string | undefined;
    try {
      text = typeof input === 'object' && input ? indentJson(stringifyJson(input)) : (input ?? undefined);
    } catch (error) {
      return banner('error', `"input" cannot be written as JSON. ${messageOf(error)}`);
    }
    const { server, tool } = offer;
    return html`<div class="bar">
        <b class="mono clip">${name}</b><span class="muted clip grow">on ${server.name}</span>
        <mcp-annotation-badges .annotations=${tool.annotations}></mcp-annotation-badges>
      </div>
      <mcpi-tool-runner .server=${server.name} .tool=${tool} .input=${text}></mcpi-tool-runner>`;
  }

  private renderChoice(servers: Server[]): TemplateResult {
    const choices = servers.map(({ name }) => html` <button @click=${() => (this.picked = name)}>Use ${name}</button>`);
    return banner('info', html`Several servers have a tool called "${this.tool}".${choices}`);
  }

  private renderLack(lists: ShownLists): TemplateResult {
    const { servers } = lists;
    if (servers.some(({ value, tools }) => value.status === 'connecting' || tools.value.activity === 'updating')) {
      return html`<p class="empty loading">Looking for ${this.tool}…</p>`;
    }
    const error = servers.find(({ live, tools }) => live && tools.value.error)?.tools.value.error;
    if (error) return cannotRead('the tools', messageOf(error), () => lists.refresh('forced'));
    const named = this.scope ? ` named "${this.scope}"` : '';
    return html`${empty(`No connected server${named} has a tool called "${this.tool}".`)}
      <mcpi-idle-servers></mcpi-idle-servers>`;
  }
}
