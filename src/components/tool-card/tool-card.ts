import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { webUrl } from '../../model/calls/content.js';
import { displayName } from '../../model/labels.js';
import { hasUnlistedParameters, parametersOf } from '../../model/definitions/parameters.js';
import { toolFaults } from '../../model/definitions/tool-faults.js';
import type { Tool } from '../../model/types.js';
import { serversOf } from '../../inspector/servers/servers.js';
import '../annotation-badges/annotation-badges.js';
import { baseStyles } from '../base/base.styles.js';
import { define } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner, empty } from '../widgets/notices.js';

/** The protocol has no field for it, so servers put a tool's documentation link in `_meta` or beside the name. */
export function documentationUrl(tool: Tool): string | undefined {
  const fields = Object.entries({ ...tool, ...tool.annotations, ...tool._meta });
  return webUrl(
    fields.find(([key, value]) => /(^|\/)(docs?|documentation)(_?ur[il])?$/i.test(key) && webUrl(value))?.[1],
  );
}

/**
 * A tool's title, name, description, hints and parameters. Given `.tool`, it works alone and opens no database.
 *
 * @tag mcp-tool-card
 */
export class McpToolCard extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      article {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 6px;
        padding: 10px 12px;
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
      .description {
        max-width: 110ch;
        white-space: pre-line;
      }
      ul {
        list-style: none;
        font-size: var(--_small);
      }
      li {
        padding-left: 16px;
        text-indent: -16px;
      }
      li > * {
        margin-right: 4px;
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

  protected override render(): TemplateResult {
    const lists = this.use(serversOf)
      .within(this.scope)
      .map(({ tools }) => tools.value.items);
    const tool = this.tool ?? lists.flat().find(({ name }) => name === this.name);
    if (!tool) return empty(this.name ? `No connected server has a tool called "${this.name}".` : 'No tool is set.');
    const documentation = documentationUrl(tool);
    const faults = toolFaults(
      tool,
      lists.find((list) => list.includes(tool)),
    );
    return html`<article>
        <header>
          <h2>${displayName(tool)}</h2>
          <code class="muted">${tool.name}</code>
          <mcp-annotation-badges .annotations=${tool.annotations}></mcp-annotation-badges>
          ${documentation ? html`<a href=${documentation} target="_blank" rel="noopener noreferrer">Documentation</a>` : nothing}
        </header>
        ${typeof tool.description === 'string' ? html`<p class="description">${tool.description}</p>` : nothing}
        ${this.renderParameters(tool)}
      </article>
      ${faults.map((fault) => banner('warning', fault))}`;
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
