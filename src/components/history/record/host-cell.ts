import { html, type TemplateResult } from 'lit';
import { isTemplateResult } from 'lit/directive-helpers.js';
import { guard } from 'lit/directives/guard.js';
import type { RecordSummary } from '../../../model/types.js';
import { messageOf } from '../../../util/errors.js';
import { isObject, stringifyJson } from '../../../util/json/json.js';
import { type Column, type ListedCall, listedCall } from '../columns.js';

/** A press on one of these in a host's cell is the host's, and does not open the row. */
export const HOST_CONTROLS = '.host :is(a, button, input, select, textarea, label, summary, [role], [tabindex])';

function contentOf({ id, render }: Column, call: ListedCall): unknown {
  try {
    const content = render?.(call);
    if (content instanceof Node || isTemplateResult(content)) return content;
    if (isObject(content) && ('$$typeof' in content || '__v_isVNode' in content))
      throw new TypeError(
        'It must give text or a DOM node. For JSX, use McpHistory from mcp-inspector-elements/react.',
      );
    return content !== null && typeof content === 'object' ? stringifyJson(content) : content;
  } catch (error) {
    const text = `Column "${id}" failed: ${messageOf(error)}`;
    return html`<span class="preview failed" title=${text}>${text}</span>`;
  }
}

/** It is made again only when the call has changed, so that a control in it keeps its focus and its state. */
export function hostCell(column: Column, record: RecordSummary): TemplateResult {
  const call = listedCall(record);
  const content = guard([column.render, JSON.stringify(call)], () => contentOf(column, call));
  return html`<span class="clip c-meta host" part="cell">${content}</span>`;
}
