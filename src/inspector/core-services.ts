// The parts of the core that an element may have.
import type { TelemetryEvent } from '../model/calls/telemetry.js';
import type { Unsubscribe } from '../util/emitter.js';
import type { Core } from './core.js';
import { service } from './service.js';

type Outlet = (event: TelemetryEvent) => void;

export const problemsOf = service<Pick<Core, 'problem' | 'limitation' | 'report'>>(
  'problems',
  ({ problem, limitation, report }) => ({ problem, limitation, report }),
);

export const settingsOf = service('settings', (core) => ({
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
    core.options = { ...core.options, ...part };
  },
}));

export const telemetryOf = service('telemetry', ({ telemetry }) => {
  const outlets = new Set<Outlet>();
  telemetry.subscribe((event) => {
    const [first] = outlets;
    first?.(event);
  });
  return {
    emit: (event: TelemetryEvent): void => telemetry.emit(event),
    /** Each event leaves once, however many tags share the inspector: by the outlet that was added first. */
    addOutlet(outlet: Outlet): Unsubscribe {
      outlets.add(outlet);
      return () => void outlets.delete(outlet);
    },
  };
});
