import type { Tool } from '../../model/types.js';

/** Sees the tools that are about to be called, and throws to refuse. */
export type Guard = (tools: Pick<Tool, 'name' | 'annotations'>[]) => void;

export const refuseDestructive: Guard = (tools) => {
  const names = tools.filter(({ annotations }) => annotations?.destructiveHint === true).map(({ name }) => `"${name}"`);
  if (!names.length) return;
  throw new Error(
    `Refused, and nothing was called: the server declares ${[...new Set(names)].join(', ')} destructive ` +
      '(destructiveHint: true). The user can allow this by starting agent with --allow-destructive.',
  );
};
