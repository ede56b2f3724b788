// The parts of the core that an element may have.
import type { TelemetryEvent } from '../model/calls/telemetry.js';
import type { Rating } from '../model/types.js';
import type { Unsubscribe } from '../util/emitter.js';
import type { Core } from './core.js';
import { service } from './service.js';

export type ReviewEvent = { id: string; rating: Rating | null; comment: string };

/** A tag that fires the inspector's events. */
export interface EventTargetTag {
  telemetry(event: TelemetryEvent): void;
  review(event: ReviewEvent): void;
}

export const problemsOf = service('problems', 'page', (core) => ({
  problem: core.problem,
  limitation: core.limitation,
  report: core.report,
  reporter: () => core.reporter(),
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
  const targets = new Set<EventTargetTag>();
  telemetry.subscribe((event) => {
    const [first] = targets;
    first?.telemetry(event);
  });
  let active: EventTargetTag[] = [];
  return {
    emit: (event: TelemetryEvent): void => telemetry.emit(event),
    /** Records where the user acted: an element, and then its ancestors, since its row may soon be removed. */
    setActiveTargets: (within: EventTargetTag[]): void => void (active = within),
    /** Fires from the tag in which the user last acted. */
    reviewed(event: ReviewEvent): void {
      [...active, ...targets].find((outlet) => targets.has(outlet))?.review(event);
    },
    /** Each event fires once, however many tags share the inspector: from the target that was added first. */
    addTarget(outlet: EventTargetTag): Unsubscribe {
      targets.add(outlet);
      return () => void targets.delete(outlet);
    },
  };
});
