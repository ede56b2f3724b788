import { oneLine } from '../../util/format.js';
import type { Tool } from '../types.js';
import { declaredHints, HINT_LABELS } from './hints.js';
import { parametersOf } from './parameters.js';

export interface ToolSummary {
  name: string;
  /** Their names, with "?" after an optional one. */
  parameters?: string;
  hints?: string;
  /** Its start. */
  description?: string;
}

/** A tool in one line's worth of text. */
export function summarize({ name, inputSchema, annotations, description }: Tool): ToolSummary {
  const parameters = parametersOf(inputSchema).map(({ name, required }) => (required ? name : `${name}?`));
  const hints = declaredHints(annotations).filter((hint) => hint === 'readOnlyHint' || hint === 'destructiveHint');
  return {
    name,
    parameters: oneLine(parameters.join(', '), 100) || undefined,
    hints: hints.map((hint) => HINT_LABELS[hint].toLowerCase()).join(', ') || undefined,
    description: (typeof description === 'string' && oneLine(description, 80)) || undefined,
  };
}
