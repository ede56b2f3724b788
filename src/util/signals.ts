import * as own from '@preact/signals-core';
import type { Unsubscribe } from './emitter.js';
import { sharedSymbol } from './shared-symbol.js';

type Library = Pick<typeof own, 'Signal' | 'batch' | 'computed' | 'effect' | 'untracked'>;

// Two copies of this package on one page share their inspectors, and a read is tracked only by the library that made
// the signal. So both use the first copy's library.
const SHARED = sharedSymbol('signals');
const library = ((globalThis as Record<symbol, Library>)[SHARED] ??= {
  Signal: own.Signal,
  batch: own.batch,
  computed: own.computed,
  effect: own.effect,
  untracked: own.untracked,
});

export const { Signal, batch, effect, untracked } = library;
export type Signal<T> = own.Signal<T>;

/** Reads signals for one of many rows, which renders again only if this value changes, and not whenever they do. */
export const derived = <T>(read: () => T): T => library.computed(read).value;

/** Runs a subscription, such as one to the store, only while some view reads its results. */
export class Demand {
  private stop?: Unsubscribe;
  private release?: ReturnType<typeof setTimeout>;
  private readonly readers = new Signal(undefined, {
    watched: () => {
      clearTimeout(this.release);
      this.stop ??= this.start();
    },
    // Deferred, since a view unsubscribes briefly before each render and while it is moved.
    unwatched: () => {
      this.release = setTimeout(() => {
        const { stop } = this;
        this.stop = undefined;
        stop?.();
      });
    },
  });

  /** @param start Begins the work, and returns what ends it. */
  constructor(private readonly start: () => Unsubscribe) {}

  /** Keeps the subscription alive for the calling render or effect. Elsewhere it does nothing. */
  join(): void {
    void this.readers.value;
  }
}

/**
 * Makes a field a signal: whatever read it while rendering renders again when it is assigned. Replace an array or a
 * map rather than change it in place. If the object has a `demand`, reading the field joins it.
 */
export function tracked(prototype: object, name: string): void {
  const signals = new WeakMap<object, Signal<unknown>>();
  const signalOf = (owner: object): Signal<unknown> => {
    if (!signals.has(owner)) signals.set(owner, new Signal());
    return signals.get(owner) as Signal<unknown>;
  };
  Object.defineProperty(prototype, name, {
    get(this: { demand?: Demand }) {
      this.demand?.join();
      return signalOf(this).value;
    },
    set(this: object, value: unknown) {
      signalOf(this).value = value;
    },
  });
}

/** A change counter for data that is too big to copy on each change. Readers call `read`, and writers `changed`. */
export class Revision {
  private readonly count = new Signal(0);

  read(): number {
    return this.count.value;
  }

  changed(): void {
    this.count.value = this.count.peek() + 1;
  }
}
