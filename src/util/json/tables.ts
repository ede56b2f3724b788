import { isDue, type Work } from '../work.js';
import type { PathStep } from './path.js';
import type { JsonNode } from './tree.js';

const MAX_DEPTH = 4;
/** An array counts as a table when at least this share of its cells is filled. */
const MIN_FILL = 0.5;

export interface JsonTable {
  steps: PathStep[];
  rows: JsonNode[];
  /** Every key of any row, in the order in which they first come. */
  columns: string[];
}

function* columnsOf(rows: JsonNode[]): Work<string[] | undefined> {
  const columns = new Set<string>();
  let cells = 0;
  for (const row of rows) {
    if (row.type !== 'object') return undefined;
    for (const { key = '' } of row.eachChild()) {
      columns.add(key);
      cells++;
      if (isDue()) yield;
    }
  }
  return rows.length > 1 && cells && cells >= MIN_FILL * rows.length * columns.size ? [...columns] : undefined;
}

/** The arrays of similar objects in a value, except those nested in another array. */
export function* tablesIn(node: JsonNode, steps: PathStep[] = [], found: JsonTable[] = []): Work<JsonTable[]> {
  if (node.type === 'array') {
    const columns = yield* columnsOf(node.children);
    if (columns) found.push({ steps, rows: node.children, columns });
  } else if (steps.length < MAX_DEPTH) {
    for (const child of node.children) {
      if (child.children.length) yield* tablesIn(child, [...steps, child.key ?? ''], found);
      if (isDue()) yield;
    }
  }
  return found;
}
