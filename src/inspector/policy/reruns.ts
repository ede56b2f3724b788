import { features } from '../../features.js';
import { type IntendedCall, maySend, type Sender } from '../../model/policy/permission.js';
import { NO_POLICY } from '../../model/policy/policy.js';
import type { RecordSummary } from '../../model/types.js';
import { requireBody } from '../../store/reader.js';
import { isObject, type JsonObject, jsonInText } from '../../util/json/json.js';
import type { CallOptions } from '../calls/execute.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { service } from '../service.js';
import { policyOf } from './project-policy.js';

/** Records as the calls that their reruns would make. */
class Reruns {
  constructor(private readonly core: Core) {}

  /** Undefined if the record's input is no object, as in a call that another client made. */
  async inputOf({ first }: RecordSummary): Promise<JsonObject | undefined> {
    const input = jsonInText((await requireBody(this.core.reader, first.id)).body.input.trim() || '{}');
    return isObject(input) ? input : undefined;
  }

  /** Until its server has listed its tools, the record's own hints stand. */
  callOf({ first, latest: { annotations: recorded } }: RecordSummary, input?: JsonObject): IntendedCall {
    const { toolName: tool } = first;
    const server = serversOf(this.core).forCall(first);
    const destination = server?.destination ?? { name: first.server };
    const tools = server?.tools.value.fetchedAt ? server.tools.value.items : [{ name: tool, annotations: recorded }];
    return { server: { ...destination, tools }, tool, input, recorded };
  }

  async send(id: string, options: CallOptions = {}): Promise<void> {
    await (await features.verdicts()).sendAgain(this.core, id, options);
  }

  async maySend(sender: Sender, record: RecordSummary): Promise<boolean> {
    if (maySend(NO_POLICY, sender, this.callOf(record))) return true;
    const [policy, input] = await Promise.all([policyOf(this.core).read(), this.inputOf(record)]);
    return maySend(policy, sender, this.callOf(record, input));
  }
}

export const rerunsOf = service('reruns', 'history', (core) => new Reruns(core));
