/** An entry of a `<mcpi-pick-list>`, as far as its events tell. */
interface Listed {
  value: unknown;
}

/** What private elements tell their parents, with each event's detail. */
interface Details {
  /** A report, a form or an editor is finished with. */
  'mcpi-close': undefined;
  /** The new text of an editor or a form. */
  'mcpi-edit': string;
  /** The items that a search left. */
  'mcpi-filter': Listed[];
  /** The value of the picked item. */
  'mcpi-pick': unknown;
  /** The history is now filtered by a session. */
  'mcpi-session-shown': undefined;
  /** A row was opened or closed. */
  'mcpi-toggle': undefined;
  /** How the user wants to edit arguments. */
  'mcpi-view': 'form' | 'json';
}

export type Told<K extends keyof Details> = CustomEvent<Details[K]>;
type PrivateEventMap = { [K in keyof Details]: Told<K> };

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merging is the point
  interface GlobalEventHandlersEventMap extends PrivateEventMap {}
}

/** Tells the parent that rendered `source`. It is no part of the public surface, and leaves no shadow root. */
export function tell<K extends keyof Details>(
  source: EventTarget,
  type: K,
  ...[detail]: Details[K] extends undefined ? [] : [Details[K]]
): void {
  source.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
}
