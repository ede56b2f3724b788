import type { ToolAnnotations } from '../types.js';

export const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'] as const;
export type Hint = (typeof HINTS)[number];

export const HINT_LABELS: Record<Hint, string> = {
  readOnlyHint: 'Read-only',
  destructiveHint: 'Destructive',
  idempotentHint: 'Idempotent',
  openWorldHint: 'Open-world',
};

/** Only an explicit `true` counts. */
export function declaredHints(annotations: ToolAnnotations | null | undefined): Hint[] {
  return HINTS.filter((hint) => annotations?.[hint] === true);
}

export const isReadOnly = (annotations: ToolAnnotations | undefined): boolean =>
  annotations?.readOnlyHint === true && annotations.destructiveHint !== true;

/** The protocol's default: a tool may destroy things unless it says otherwise. */
export function mayBeDestructive(annotations: ToolAnnotations | undefined): boolean {
  if (annotations?.destructiveHint === true) return true;
  return annotations?.readOnlyHint !== true && annotations?.destructiveHint !== false;
}
