import { service } from '../service.js';
import type { CallWithBody } from '../../model/types.js';
import { Signal } from '../../util/signals.js';

/** What the apps of one inspector share. */
export interface Apps {
  /** The user's answers about outside origins, by server, app and origins. They last until the page closes. */
  readonly consents: Map<string, boolean>;
  /** The servers whose apps the user has started. No browser keeps a frame from WebRTC, so the first start takes a click. */
  readonly trusted: Set<string>;
  /** The newest calls of the app that last made one, and the id of the call that opened it. */
  readonly made: Signal<{ openedBy: string; calls: CallWithBody[] } | undefined>;
  /** Set by a host whose frames cannot load our files: an empty page of its own origin, which then holds the sandbox. */
  emptyPage?: string;
}

export const appsOf = service<Apps>('apps', 'history', () => ({
  consents: new Map(),
  trusted: new Set(),
  made: new Signal(undefined),
}));
