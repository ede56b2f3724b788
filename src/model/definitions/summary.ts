import { oneLine } from '../../util/format.js';
import type { Tool } from '../types.js';
import { appMarkOf } from './app.js';
import { declaredHints, HINT_LABELS } from './hints.js';
import { parametersOf } from './parameters.js';

export interface ToolSummary {
  name: string;
  /** Their names, with "?" after an optional one. */
  parameters?: string;
  hints?: string;
  /** Shortened. */
  description?: string;
}

/** A tool in one line's worth of text. */
export function summarize(tool: Tool): ToolSummary {
  const { name, inputSchema, annotations, description } = tool;
  const parameters = parametersOf(inputSchema).map(({ name, required }) => (required ? name : `${name}?`));
  const hints = declaredHints(annotations).filter((hint) => hint === 'readOnlyHint' || hint === 'destructiveHint');
  const marks = [...hints.map((hint) => HINT_LABELS[hint]), appMarkOf(tool)].filter(Boolean);
  return {
    name,
    parameters: oneLine(parameters.join(', '), 100) || undefined,
    hints: marks.join(', ').toLowerCase() || undefined,
    description: (typeof description === 'string' && oneLine(description, 80)) || undefined,
  };
}
