import { Signal } from '../../util/signals.js';
import { service } from '../service.js';

export interface Undoable {
  /** What was done: "Deleted 2 records." */
  text: string;
  ids: string[];
  until: number;
  /** Where the user asked for it. */
  origin?: object;
  undo: () => Promise<void>;
}

/** This tab's deletions and un-ratings that can still be undone. */
export const undoableOf = service('undoable', 'history', () => new Signal<Undoable[]>([]));
