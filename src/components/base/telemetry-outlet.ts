import type { Inspector } from '../../inspector/inspector.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { fire } from './events.js';

const outlets = new WeakMap<Inspector, Set<Element>>();

function outletsOf(inspector: Inspector): Set<Element> {
  const known = outlets.get(inspector);
  if (known) return known;
  const elements = new Set<Element>();
  outlets.set(inspector, elements);
  inspector.core.telemetry.subscribe((detail) => {
    const [first] = elements;
    if (first) fire(first, 'mcp-telemetry', detail);
  });
  return elements;
}

/** Each event is fired once, however many tags share the inspector: from the one that joined first. */
export function telemetryOutlet(inspector: Inspector, element: Element): Unsubscribe {
  const elements = outletsOf(inspector).add(element);
  return () => void elements.delete(element);
}
