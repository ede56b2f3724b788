import type { Typo } from '../../model/schema/form/field.js';

// The events that private elements send to their parents. lit-analyzer reads this map, and refuses any other name.
declare global {
  interface HTMLElementEventMap {
    /** The user closed a report, a form or an editor. */
    'mcpi-close': CustomEvent<void>;
    /** The new text of an editor or a form. */
    'mcpi-edit': CustomEvent<string>;
    /** The items that match the search. */
    'mcpi-filter': CustomEvent<{ value: unknown }[]>;
    /** The value of the picked item. */
    'mcpi-pick': CustomEvent<unknown>;
    /** The history is now filtered by a session or a tool. */
    'mcpi-calls-shown': CustomEvent<void>;
    /** A test was saved. */
    'mcpi-saved': CustomEvent<void>;
    /** A row was opened or closed. */
    'mcpi-toggle': CustomEvent<void>;
    /** What a form's fields hold that its text does not. */
    'mcpi-typos': CustomEvent<Typo[]>;
    /** How the user wants to edit arguments. */
    'mcpi-view': CustomEvent<'form' | 'json'>;
  }
}

type PrivateEvent = Extract<keyof HTMLElementEventMap, `mcpi-${string}`>;
export type PrivateEventOf<K extends PrivateEvent> = HTMLElementEventMap[K];

/** Sends an event to the parent that rendered `source`. It is private, and does not leave the shadow root. */
export function emit<K extends PrivateEvent>(
  source: EventTarget,
  type: K,
  ...[detail]: PrivateEventOf<K> extends CustomEvent<void> ? [] : [PrivateEventOf<K>['detail']]
): void {
  source.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
}
