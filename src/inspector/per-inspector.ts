import type { Inspector } from './inspector.js';

/** State that views share but the first load does not need. It is made on first use, once per inspector. */
export function perInspector<T>(make: (inspector: Inspector) => T): (inspector: Inspector) => T {
  const made = new WeakMap<Inspector, T>();
  return (inspector) => {
    const value = made.get(inspector) ?? make(inspector);
    made.set(inspector, value);
    return value;
  };
}
