const LABELS = {
  tool: 'Tool',
  status: 'Status',
  server: 'Server',
  client: 'Client',
  input: 'Input',
  output: 'Output',
  rating: 'Review',
  hints: 'Hints',
  tokens: 'Tokens',
  duration: 'Duration',
  time: 'Started',
  waterfall: 'Waterfall',
};

export type Column = keyof typeof LABELS | `meta.${string}`;

export const RECORD_COLUMNS: Column[] = ['tool', 'input', 'output', 'rating', 'hints', 'tokens', 'duration', 'time'];
export const CALL_COLUMNS: Column[] = [...RECORD_COLUMNS, 'waterfall'];

/** The keys that lead into a call's `meta`. */
export const metaPath = (column: string): string | undefined => /^meta\.(.+)/.exec(column)?.[1];
export const labelOf = (column: Column): string => metaPath(column) ?? LABELS[column as keyof typeof LABELS];
/** A header and its cells share it, and with it their width. */
export const classOf = (column: Column): string => `c-${metaPath(column) ? 'meta' : column}`;

/** A host's `columns`. The tool's is the button that opens a row, so it is never left out. */
export function readColumns(given: string | string[] | null | undefined): { columns: Column[]; fault?: string } {
  const names = [...new Set(String(given ?? '').match(/[^\s,]+/g))];
  if (!names.length) return { columns: CALL_COLUMNS };
  const known = names.filter((name): name is Column => Object.hasOwn(LABELS, name) || Boolean(metaPath(name)));
  const unknown = names.find((name) => !known.includes(name as Column));
  return {
    columns: known.includes('tool') ? known : ['tool', ...known],
    fault: unknown && `There is no column "${unknown}". Use ${Object.keys(LABELS).join(', ')} or meta.<key>.`,
  };
}
