import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { documentationUrl } from '../../model/definitions/documentation.js';
import { displayName, formatTokens } from '../../model/labels.js';
import { hasUnlistedParameters, parametersOf } from '../../model/definitions/parameters.js';
import { appMarkOf } from '../../model/definitions/app.js';
import type { Tool } from '../../model/types.js';
import { definitionCostsOf } from '../../inspector/servers/definition-costs.js';
import { serversOf } from '../../inspector/servers/servers.js';
import '../annotation-badges/annotation-badges.js';
import { customElement } from '../base/define.js';
import { LightDomElement } from '../base/inspector-element.js';
import { icon } from '../widgets/icons.js';
import { descriptionView } from '../widgets/markdown/description-view.js';
import { empty } from '../widgets/notices.js';
import { emit } from '../base/private-events.js';
import './definition.js';
import { findingsView } from './findings.js';

/** What `<mcp-tool-card>` shows, in that tag's own shadow root. Private. It emits `mcpi-toggle`. */
@customElement('mcpi-card-body')
export class CardBody extends LightDomElement {
  @property({ attribute: false }) tool?: Tool;
  @property({ attribute: false }) name?: string;
  @state() isWhole = false;

  protected override render(): TemplateResult {
    const servers = this.use(serversOf).within(this.scope);
    const tool = this.tool ?? servers.flatMap(({ tools }) => tools.value.items).find(({ name }) => name === this.name);
    if (!tool) return empty(this.name ? `No connected server has a tool called "${this.name}".` : 'No tool is set.');
    const server = servers.find(({ shownTools }) => shownTools.includes(tool));
    return html`<article>
      ${this.renderHeader(tool)} ${typeof tool.description === 'string' ? descriptionView(tool.description) : nothing}
      ${findingsView(tool, server?.shownTools, server?.value.info?.protocolVersion)}
      ${this.isWhole ? html`<mcpi-definition .tool=${tool}></mcpi-definition>` : this.renderParameters(tool)}
    </article>`;
  }

  private renderHeader(tool: Tool): TemplateResult {
    const title = displayName(tool);
    const documentation = documentationUrl(tool);
    const appMark = appMarkOf(tool);
    return html`<header>
      ${
        title === tool.name
          ? html`<h2><code>${title}</code></h2>`
          : html`<h2>${title}</h2>
              <code class="muted">${tool.name}</code>`
      }
      <mcp-annotation-badges .annotations=${tool.annotations}></mcp-annotation-badges>
      ${appMark ? html`<span class="muted">${appMark}</span>` : nothing}
      ${documentation ? html`<a href=${documentation} target="_blank" rel="noopener noreferrer">Documentation</a>` : nothing}
      <span class="more muted">
        ${formatTokens(this.use(definitionCostsOf).of(tool))} tokens
        <button class="quiet" aria-expanded=${this.isWhole} @click=${this.toggleWhole}>
          ${icon('chevron')} Definition
        </button>
      </span>
      <slot name="actions"></slot>
    </header>`;
  }

  private toggleWhole(): void {
    this.isWhole = !this.isWhole;
    emit(this, 'mcpi-toggle');
  }

  private renderParameters({ inputSchema }: Tool): TemplateResult {
    const parameters = parametersOf(inputSchema);
    if (!parameters.length) {
      return html`<p class="muted">
        ${hasUnlistedParameters(inputSchema) ? 'Free-form parameters' : 'No parameters'}
      </p>`;
    }
    return html`<ul aria-label="Parameters">
      ${parameters.map(
        ({ name, type, required, description }) =>
          html`<li>
            <code>${name}</code> <code class="type">${type}</code>
            ${required ? html`<span class="required">required</span>` : nothing}
            <span class="muted">${description}</span>
          </li>`,
      )}
    </ul>`;
  }
}
