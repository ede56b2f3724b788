export type Unsubscribe = () => void;

export interface Subscribable {
  subscribe(listener: () => void): Unsubscribe;
}

/** For events. State that a view shows is a signal: see `signals.ts`. */
export class Emitter<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  subscribe(listener: (value: T) => void): Unsubscribe {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of [...this.listeners]) listener(value);
  }
}
