// The parts of the core that an element may have.
import type { TelemetryEvent } from '../model/calls/telemetry.js';
import type { Rating } from '../model/types.js';
import type { Unsubscribe } from '../util/emitter.js';
import type { Core } from './core.js';
import { service } from './service.js';

export type ReviewEvent = { id: string; rating: Rating | null; comment: string };

/** A tag by which the inspector's events can leave. */
export interface Outlet {
  telemetry(event: TelemetryEvent): void;
  review(event: ReviewEvent): void;
}

export const problemsOf = service('problems', 'page', ({ problem, limitation, report }) => ({
  problem,
  limitation,
  report,
}));

/** An empty object that stands for the current history. A view that gets another one starts afresh. */
export const historyIdOf = service('historyId', 'history', () => ({}));

export const settingsOf = service('settings', 'page', (core) => ({
  get current(): Core['options'] {
    return core.options;
  },
  /** Whether the host's `source` cannot do this action, which is then not offered. */
  lacks(action: string): boolean {
    const { source } = core.options;
    return Boolean(
      source && (action === 'rate' ? !source.saveReview : ['delete', 'export', 'import'].includes(action)),
    );
  },
  change(part: Partial<Core['options']>): void {
    core.configure(part);
  },
}));

export const telemetryOf = service('telemetry', 'page', ({ telemetry }) => {
  const outlets = new Set<Outlet>();
  telemetry.subscribe((event) => {
    const [first] = outlets;
    first?.telemetry(event);
  });
  let actors: Outlet[] = [];
  return {
    emit: (event: TelemetryEvent): void => telemetry.emit(event),
    /** Notes where the user acts: an element, and then those around it, since its row may soon be gone. */
    actedIn: (within: Outlet[]): void => void (actors = within),
    /** Leaves by the tag in which the user last acted. */
    reviewed(event: ReviewEvent): void {
      [...actors, ...outlets].find((outlet) => outlets.has(outlet))?.review(event);
    },
    /** Each event leaves once, however many tags share the inspector: by the outlet that was added first. */
    addOutlet(outlet: Outlet): Unsubscribe {
      outlets.add(outlet);
      return () => void outlets.delete(outlet);
    },
  };
});
