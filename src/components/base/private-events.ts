import type { Typo } from '../../model/schema/form/field.js';

// What private elements tell their parents. lit-analyzer reads this map too, and refuses a listener for any other name.
declare global {
  interface HTMLElementEventMap {
    /** A report, a form or an editor is finished with. */
    'mcpi-close': CustomEvent<void>;
    /** The new text of an editor or a form. */
    'mcpi-edit': CustomEvent<string>;
    /** The items that a search left. */
    'mcpi-filter': CustomEvent<{ value: unknown }[]>;
    /** The value of the picked item. */
    'mcpi-pick': CustomEvent<unknown>;
    /** The history is now filtered by a session or a tool. */
    'mcpi-calls-shown': CustomEvent<void>;
    /** A row was opened or closed. */
    'mcpi-toggle': CustomEvent<void>;
    /** What a form's fields hold that its text does not. */
    'mcpi-typos': CustomEvent<Typo[]>;
    /** How the user wants to edit arguments. */
    'mcpi-view': CustomEvent<'form' | 'json'>;
  }
}

type PrivateEvent = Extract<keyof HTMLElementEventMap, `mcpi-${string}`>;
export type Told<K extends PrivateEvent> = HTMLElementEventMap[K];

/** Tells the parent that rendered `source`. It is no part of the public surface, and leaves no shadow root. */
export function tell<K extends PrivateEvent>(
  source: EventTarget,
  type: K,
  ...[detail]: Told<K> extends CustomEvent<void> ? [] : [Told<K>['detail']]
): void {
  source.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
}
