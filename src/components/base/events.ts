import type { CallFilter } from '../../model/calls/call-filter.js';
import type { TelemetryEvent } from '../../model/calls/telemetry.js';
import type { ReviewEvent } from '../../inspector/core-services.js';
import type { Session, Tool } from '../../model/types.js';

export interface InspectorEventMap {
  'mcp-tool-select': CustomEvent<{ server: string; toolName: string; tool: Tool }>;
  /** Cancel it to keep the history unfiltered and the panel on its current view. */
  'mcp-session-select': CustomEvent<{ sessionId: string; session: Session }>;
  /** Setting `.filter` or `session` fires none. */
  'mcp-filter-change': CustomEvent<{ filter: CallFilter }>;
  /** `id` is null when the selected row was closed. Cancel it to keep the row shut. Setting `selected` fires none. */
  'mcp-call-select': CustomEvent<{ id: string | null }>;
  /** Edit was pressed on a page with no editor. Cancel it to show your own, in place of one under the row. */
  'mcp-call-edit': CustomEvent<{ id: string; server: string; toolName: string; input: string }>;
  'mcp-prompt-insert': CustomEvent<{ server: string; name: string; text: string; messages: unknown[] }>;
  /** A rating or a comment was saved on this page. */
  'mcp-review': CustomEvent<ReviewEvent>;
  'mcp-telemetry': CustomEvent<TelemetryEvent>;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merging is the point
  interface GlobalEventHandlersEventMap extends InspectorEventMap {}
}

/** Fires a public event. Returns false if a listener cancelled it. */
export function fire<K extends keyof InspectorEventMap>(
  source: EventTarget,
  type: K,
  detail: InspectorEventMap[K]['detail'],
  cancelable = false,
): boolean {
  return source.dispatchEvent(new CustomEvent(type, { detail, cancelable, bubbles: true, composed: true }));
}

/** Fires a public event, and returns whether a listener read its detail: no API tells whether there is a listener. */
export function fireAndCheckRead<K extends keyof InspectorEventMap>(
  source: EventTarget,
  type: K,
  detail: InspectorEventMap[K]['detail'],
): boolean {
  let wasRead = false;
  const get = (): unknown => {
    wasRead = true;
    return detail;
  };
  const event = new CustomEvent(type, { detail, bubbles: true, composed: true });
  source.dispatchEvent(Object.defineProperty(event, 'detail', { get }));
  return wasRead;
}

/** The value of the field that an `input` or `change` event came from. */
export const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;
