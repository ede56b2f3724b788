import { webUrl } from '../calls/content.js';
import type { Tool } from '../types.js';

/** The protocol has no field for it, so servers put a tool's documentation link in `_meta` or beside the name. */
export function documentationUrl(tool: Tool): string | undefined {
  const fields = Object.entries({ ...tool, ...tool.annotations, ...tool._meta });
  return webUrl(
    fields.find(([key, value]) => /(^|\/)(docs?|documentation)(_?ur[il])?$/i.test(key) && webUrl(value))?.[1],
  );
}
