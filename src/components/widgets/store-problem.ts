import { nothing } from 'lit';
import type { Inspector } from '../../inspector/inspector.js';
import { problemsOf } from '../../inspector/core-services.js';
import { banner } from './notices.js';
import { selfAndAncestors } from '../base/ancestors.js';

/** The panel shows alerts once, above its views, so the tags inside it leave them out. */
export function isInPanel(element: Element): boolean {
  return selfAndAncestors(element)
    .slice(1)
    .some(({ localName }) => localName === 'mcpi-panel');
}

/** The last failure of background work. */
export function storeProblem(inspector: Inspector, element: Element): unknown {
  const { problem } = inspector.use(problemsOf);
  return problem.value && !isInPanel(element)
    ? banner('error', problem.value, () => (problem.value = undefined))
    : nothing;
}

/** The notice that storage is denied, which cannot be dismissed. In the panel, `<mcp-sync>` shows it. */
export function storeLimitation(inspector: Inspector): unknown {
  const { limitation } = inspector.use(problemsOf);
  return limitation.value ? banner('warning', limitation.value) : nothing;
}
