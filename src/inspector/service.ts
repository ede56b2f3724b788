import { untracked } from '../util/signals.js';
import type { Core } from './core.js';

/** One part of an inspector. An element gets it with `this.use(service)`, and another service with `service(core)`. */
export type Service<T> = (core: Core) => T;

/** A class of which each view has its own instance, such as a filtered list. */
export type Query<T, Args extends unknown[]> = new (core: Core, ...args: Args) => T;

/**
 * Declares a part that each inspector makes on first use, so its code loads only with a module that needs it.
 * @param name Must be unique. It is a string so that two copies of the package find the same instance.
 */
export function service<T>(name: string, make: Service<T>): Service<T> {
  return (core) => {
    if (!core.services.has(name))
      core.services.set(
        name,
        untracked(() => make(core)),
      );
    return core.services.get(name) as T;
  };
}
