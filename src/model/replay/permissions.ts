import { isObject, jsonInText } from '../../util/json/json.js';
import type { RecordedStep } from '../compare/evidence.js';
import { type Destination, type IntendedCall, maySend, onlyReads } from '../policy/permission.js';
import type { Policy } from '../policy/policy.js';
import type { Repeater } from './setup.js';

export function intendedCallOf(server: Destination, { call, body }: RecordedStep): IntendedCall {
  const input = jsonInText(body.input.trim() || '{}');
  return { server, tool: call.toolName, input: isObject(input) ? input : undefined, recorded: call.annotations };
}

/** What may be repeated unasked. `approve` goes by the hints of the process that will get the calls. */
export function permissionsOf(
  policy: Policy,
  server: Destination,
): Omit<Repeater, 'run'> & { approve(calls: IntendedCall[]): void } {
  const fixture = server.canBeScratch ? policy.scratch.get(server.name)?.fixture : undefined;
  return {
    data: fixture ? `fixture ${fixture}` : server.usesRunFolder ? 'run folder' : 'own',
    mayRepeat: (step) => maySend(policy, 'automatic', intendedCallOf(server, step)),
    onlyReads: (step) => onlyReads(policy, intendedCallOf(server, step)),
    approve(calls) {
      const refused = calls.find((call) => !maySend(policy, 'automatic', call));
      if (refused) throw new Error(`${refused.tool} is not declared read-only, so it was not sent.`);
    },
  };
}
