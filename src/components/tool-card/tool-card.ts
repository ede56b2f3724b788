import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { webUrl } from '../../model/calls/content.js';
import { displayName, formatTokens } from '../../model/labels.js';
import { hasUnlistedParameters, parametersOf } from '../../model/definitions/parameters.js';
import { appMarkOf } from '../../model/definitions/app.js';
import { toolFaults } from '../../model/definitions/tool-faults.js';
import type { Tool } from '../../model/types.js';
import { definitionCostsOf } from '../../inspector/servers/definition-costs.js';
import { serversOf } from '../../inspector/servers/servers.js';
import '../annotation-badges/annotation-badges.js';
import { baseStyles } from '../base/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { define } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { widthStyles } from '../base/width.styles.js';
import { icon } from '../widgets/icons.js';
import { descriptionView } from '../widgets/markdown/description-view.js';
import { empty } from '../widgets/notices.js';

const definition = new Chunk('definition', () => import('./definition.js'));
const findings = new Chunk('findings', () => import('./findings.js'));

/** The protocol has no field for it, so servers put a tool's documentation link in `_meta` or beside the name. */
export function documentationUrl(tool: Tool): string | undefined {
  const fields = Object.entries({ ...tool, ...tool.annotations, ...tool._meta });
  return webUrl(
    fields.find(([key, value]) => /(^|\/)(docs?|documentation)(_?ur[il])?$/i.test(key) && webUrl(value))?.[1],
  );
}

/**
 * A tool's title, name, description, hints, parameters and faults, and on request its whole definition.
 * Given `.tool`, it works alone and opens no database.
 *
 * @tag mcp-tool-card
 * @slot actions - Shown at the end of the header.
 */
export class McpToolCard extends InspectorElement {
  static override styles = [
    baseStyles,
    widthStyles,
    css`
      article {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 3px;
        padding: 4px 10px 8px;
        overflow-wrap: anywhere;
      }
      header {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 4px 10px;
      }
      h2 {
        font-size: calc(var(--_size) + 2px);
      }
      h2 code {
        font-size: var(--_size);
      }
      .more {
        display: flex;
        align-items: center;
        gap: 4px;
        font-size: var(--_small);
        margin-inline-start: auto;
      }
      .description {
        max-width: 110ch;
        white-space: pre-line;
      }
      ul {
        list-style: none;
        font-size: var(--_small);
      }
      li {
        padding-inline-start: 16px;
        text-indent: -16px;
      }
      li > * {
        margin-inline-end: 4px;
      }
      .type {
        color: var(--_purple);
      }
      .required {
        color: var(--_warning);
      }
    `,
  ];

  /** The tool to show. */
  @property({ attribute: false }) tool?: Tool;
  /** The name of a tool to look up among the connected servers, when `.tool` is not set. */
  @property() name?: string;
  @state() private isWhole = false;
  private internals?: ElementInternals;

  protected override render(): TemplateResult {
    const servers = this.use(serversOf).within(this.scope);
    const tool = this.tool ?? servers.flatMap(({ tools }) => tools.value.items).find(({ name }) => name === this.name);
    if (!tool) return empty(this.name ? `No connected server has a tool called "${this.name}".` : 'No tool is set.');
    const server = servers.find(({ tools }) => tools.value.items.includes(tool));
    const siblings = server?.tools.value.items ?? [];
    const found = html`<mcpi-findings
      .tool=${tool}
      .siblings=${siblings}
      .protocolVersion=${server?.value.info?.protocolVersion}
    ></mcpi-findings>`;
    const faults = toolFaults(tool, siblings).map((fault) => html`<p>${fault}</p>`);
    return html`<article>
      ${this.renderHeader(tool)} ${typeof tool.description === 'string' ? descriptionView(tool.description) : nothing}
      ${findings.render(() => found, faults)}
      ${this.isWhole ? definition.render(() => html`<mcpi-definition .tool=${tool}></mcpi-definition>`) : this.renderParameters(tool)}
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

  /** The state lets the Tools view give the whole definition its room. */
  private toggleWhole(): void {
    this.isWhole = !this.isWhole;
    (this.internals ??= this.attachInternals()).states[this.isWhole ? 'add' : 'delete']('whole');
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

define('mcp-tool-card', McpToolCard);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tool-card': McpToolCard;
  }
}
