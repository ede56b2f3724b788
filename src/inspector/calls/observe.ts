import { intercept, type Interceptor } from '../../transport/wire/intercept.js';
import type { HostTransport } from '../../transport/types.js';
import type { Core } from '../core.js';

/**
 * Wraps a host's transport at once, and loads the code that records its calls. The first message waits for that code,
 * so that none is missed or mistimed. If it cannot load, messages pass unrecorded and the page says so.
 */
export function observe<T extends HostTransport>(core: Core, transport: T, givenName: string | undefined): T {
  let recorder: Interceptor | undefined;
  const loaded = import('./observed-calls.js')
    .then(({ observedCalls }) => void (recorder = observedCalls(core, transport, givenName)))
    .catch((cause: unknown) =>
      core.report(new Error('Calls are not recorded, since the recorder did not load.', { cause })),
    );
  return intercept(transport, {
    async send(message, options) {
      if (!recorder) await loaded;
      return (recorder ?? transport).send(message, options);
    },
    receive: (message, extra, deliver) =>
      recorder ? recorder.receive(message, extra, deliver) : deliver(message, extra),
    closed: () => recorder?.closed?.(),
  });
}
