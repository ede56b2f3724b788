import { priorities } from '../../model/records/ranking.js';
import type { SourceProposal } from '../../model/source/history-source.js';
import type { InspectorRecord } from '../../model/types.js';
import { stringifyJson } from '../../util/json/json.js';
import { VERSION } from './format.js';
import { encodeRecord } from './spelling.js';

export interface ServedRecord extends InspectorRecord {
  proposal?: SourceProposal;
}

/** A backend's records as a records file. @param hasMore It has further flags. */
export function servedText(records: ServedRecord[], hasMore = false): string {
  const priorityOf = priorities(records);
  const byTool = new Map<string, unknown[]>();
  for (const record of records) {
    const group = byTool.get(record.toolName) ?? [];
    group.push(encodeRecord(Object.assign({}, record, { priority: priorityOf.get(record.id) ?? 0 })));
    byTool.set(record.toolName, group);
  }
  return `${stringifyJson({ version: VERSION, records: Object.fromEntries(byTool), ...(hasMore && { hasMore }) }, 2)}\n`;
}
