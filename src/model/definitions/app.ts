// What a tool's definition says about MCP Apps. The library has such helpers too, but brings the MCP client with them.
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { Tool } from '../types.js';

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';
export const APP_MIME_TYPE = 'text/html;profile=mcp-app';

/** The `_meta.ui` of a tool or a resource. */
export function uiOf(item: { _meta?: unknown } | undefined): JsonObject {
  const meta = item?._meta;
  return isObject(meta) && isObject(meta.ui) ? meta.ui : {};
}

/** The resource that shows this tool's results. The flat key is the older spelling. */
export function appUriOf(tool: Tool | undefined): string | undefined {
  const uri = uiOf(tool).resourceUri ?? tool?._meta?.['ui/resourceUri'];
  return typeof uri === 'string' ? uri : undefined;
}

export function isVisibleTo(caller: 'model' | 'app', tool: Tool): boolean {
  const { visibility } = uiOf(tool);
  return !Array.isArray(visibility) || visibility.includes(caller);
}

/** The tool's badge in a list, if it belongs to an app. */
export function appMarkOf(tool: Tool): string | undefined {
  if (!isVisibleTo('model', tool) && isVisibleTo('app', tool)) return 'App only';
  return appUriOf(tool) && 'App';
}
