export type Unsubscribe = () => void;

export interface Subscribable {
  subscribe(listener: () => void): Unsubscribe;
}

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

/** A value that tells its subscribers when it is replaced. */
export class Watched<T> extends Emitter<T> {
  constructor(private current: T) {
    super();
  }

  get value(): T {
    return this.current;
  }

  set value(next: T) {
    if (next === this.current) return;
    this.current = next;
    this.emit(next);
  }
}
