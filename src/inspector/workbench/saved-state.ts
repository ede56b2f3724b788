import { Revision } from '../../util/signals.js';

type Area = 'localStorage' | 'sessionStorage';

/** Small view state in web storage. Where the browser denies that, it lasts until the page closes. */
export class SavedState {
  private readonly unsaved = new Map<string, string | undefined>();
  private readonly revisions = new Map<string, Revision>();

  constructor(
    private readonly area: Area,
    private readonly prefix: string,
    private readonly isInMemory = (): boolean => false,
  ) {}

  get(key: string): string | undefined {
    this.revisionOf(key).read();
    if (this.unsaved.has(key) || this.isInMemory()) return this.unsaved.get(key);
    try {
      return globalThis[this.area].getItem(`${this.prefix}:${key}`) ?? undefined;
    } catch {
      return undefined; // Denied storage holds nothing.
    }
  }

  /** Says whether the value will survive a reload. */
  set(key: string, value: string | undefined): boolean {
    try {
      if (this.isInMemory()) {
        this.unsaved.set(key, value);
        return false;
      }
      if (value === undefined) globalThis[this.area].removeItem(`${this.prefix}:${key}`);
      else globalThis[this.area].setItem(`${this.prefix}:${key}`, value);
      this.unsaved.delete(key);
      return true;
    } catch {
      this.unsaved.set(key, value);
      return false;
    } finally {
      this.revisionOf(key).changed();
    }
  }

  private revisionOf(key: string): Revision {
    const revision = this.revisions.get(key) ?? new Revision();
    this.revisions.set(key, revision);
    return revision;
  }
}
