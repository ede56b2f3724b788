import { untracked } from '../util/signals.js';
import type { Core } from './core.js';

/** One part of an inspector. An element gets it with `this.use(service)`, and another service with `service(core)`. */
export type Service<T> = (core: Core) => T;

/** A class of which each view has its own instance, such as a filtered list. */
export type Query<T, Args extends unknown[]> = new (core: Core, ...args: Args) => T;

/**
 * How long a service lasts. One that holds anything from the history, or that the user typed, lasts for the `history`,
 * and is made anew after `erase()` or a new source. One that keeps servers, options or listeners working lasts for the
 * `page`, and must not hold on to a service of the history.
 */
export type Lifetime = 'page' | 'history';

/**
 * Declares a part that each inspector makes on first use.
 * @param name Must be unique. It is a string so that two copies of the package find the same instance.
 */
export function service<T>(name: string, lifetime: Lifetime, make: Service<T>): Service<T> {
  return (core) => {
    const { services } = core[lifetime];
    const instance = (services.get(name) as T | undefined) ?? untracked(() => make(core));
    services.set(name, instance);
    return instance;
  };
}
