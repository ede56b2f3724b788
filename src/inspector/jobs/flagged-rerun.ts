import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import { isOther } from '../../model/compare/difference.js';
import { standInNote } from '../../model/policy/pick-server.js';
import type { RecordSummary } from '../../model/types.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import { rerunsOf } from '../policy/reruns.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { sendAgain } from '../verdicts/rerun.js';
import { type Brief, verdictsOf } from '../verdicts/verdicts.js';
import { hasCalls, isOutdated, until } from '../servers/restart.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { Job } from './job.js';

const WORDS = { same: 'Unchanged', volatile: 'Unchanged', changed: 'Changed', unknown: 'Unknown' };

export const labelOf = ({ first }: RecordSummary): string => `${first.toolName} ${first.inputPreview}`;

/** Reruns flagged records one after another, and finds whose output differs from the one that was rated. */
export class FlaggedRerun extends Job {
  readonly kind = 'rerun';
  protected readonly unasked?: true;
  /** Each gives a verdict as it is now, since the user may ignore a field while the report shows. */
  protected readonly verdicts = new Map<RecordSummary, () => Brief | undefined>();
  /** How many records it tried to rerun. */
  private sent = 0;
  private readonly down = new Set<Server>();

  /** @param records Left out, the flagged records of every tool. */
  constructor(
    core: Core,
    private readonly records?: RecordSummary[],
    override readonly scope?: string,
  ) {
    super(core);
  }

  protected async work(): Promise<void> {
    const { core, scope } = this;
    const servers = serversOf(core);
    const records = (this.records ?? (await core.reader.flagged())).filter(
      ({ first }) => !scope || first.server === scope,
    );
    this.total = records.length;
    // It decides which servers may stand in.
    await policyOf(core).read();
    const routed = records.filter(({ first }) => servers.forCall(first));
    const used = [...new Set(routed.flatMap(({ first }) => servers.forCall(first) ?? []))];
    for (const server of used) await this.restartIfOutdated(server);
    await this.awaitServers(used);
    // Only now are the hints those of the code that will run.
    const maySend = await Promise.all(routed.map((record) => rerunsOf(core).maySend('person', record)));
    await this.confirm(routed.filter((_record, index) => !maySend[index]).map(({ first }) => first.toolName));
    this.sent = records.length;
    await this.each(records, labelOf, 'Not sent', (record, label) => this.rerun(record, label));
  }

  /** Waits for their connections and their tools. Throws if none came up. */
  protected async awaitServers(servers: Server[]): Promise<void> {
    for (const server of servers) {
      const [outcome] = await this.untilCancelled(Promise.allSettled([server.ready()]));
      if (outcome.status === 'rejected') this.down.add(server);
      else await this.untilCancelled(server.refresh('tools', 'use'));
    }
    const names = [...this.down].map(({ name }) => name).join(' and ');
    if (names && this.down.size === servers.length)
      throw new Error(`${names} did not come up, so nothing was sent. Every record keeps its last answer.`);
  }

  protected isDown(server: Server | undefined): boolean {
    return server !== undefined && this.down.has(server);
  }

  /** Throws, or waits for the user, if the record may not be sent. */
  protected async approve(record: RecordSummary, _server: Server): Promise<void> {
    if (!(await rerunsOf(this.core).maySend('person', record))) await this.confirm([record.first.toolName]);
  }

  /** Waits for the user's own calls, which a restart would cut off. */
  private async restart(server: Server): Promise<void> {
    this.status = `Restarting ${server.name} once its calls have ended…`;
    await this.untilCancelled(until(() => !hasCalls(this.core, server)));
    this.status = `Restarting ${server.name}…`;
    server.reconnect();
  }

  private async restartIfOutdated(server: Server): Promise<void> {
    const { name } = server;
    const outdated = isOutdated(server).catch((error: unknown) =>
      this.found({ text: `Cannot tell whether ${name} was edited, so it was not restarted. ${messageOf(error)}` }),
    );
    if (!(await this.untilCancelled(outdated))) return;
    await this.restart(server);
    this.found({ text: `Restarted ${name}, since its source is newer than its process was.` });
  }

  protected summary(): string {
    const total = this.sent;
    if (!total) return 'Nothing is flagged. Mark a call Bad to flag it.';
    const briefs = [...this.verdicts.values()].map((verdict) => verdict());
    const count = (...changes: (string | undefined)[]): number =>
      briefs.filter((brief) => changes.includes(brief?.change)).length;
    const counts = [
      `${plural(count('changed'), 'output')} changed, ${count('same', 'volatile')} did not`,
      count('unknown') && `${count('unknown')} unknown`,
      count(undefined) && `${count(undefined)} had no earlier output`,
      total > briefs.length && `${total - briefs.length} not sent`,
    ];
    return `${counts.filter(Boolean).join(', ')}.`;
  }

  protected async rerun(flag: RecordSummary, label: string): Promise<void> {
    const { id, first } = flag;
    const { core, signal } = this;
    const servers = serversOf(core);
    // Its server may have been added after the question.
    const server = this.scope ? servers.require(this.scope) : servers.requireRoute(first.server, [first.toolName]);
    const { name } = server;
    if (this.down.has(server)) throw new Error(`${name} is not running, so the record keeps its last answer.`);
    if (first.server && first.server !== name) this.found({ text: `${standInNote(first.server, name)} ${label}` });
    await this.approve(flag, server);
    if (activeCallsOf(core).rerunning.has(id)) throw new Error('It is running already.');
    const { call: after } = await sendAgain(core, id, { signal, unasked: this.unasked });
    // A cancelled call gave no output to compare. Cancelling this call alone, from its row, ends the job too.
    if (after.status === 'cancelled') this.cancel();
    signal.throwIfAborted();
    const [record] = await core.reader.callRows([after.id]);
    const verdicts = verdictsOf(core);
    const brief = record && (await verdicts.briefOn(record));
    const verdict = (): Brief | undefined => (record && verdicts.knownBrief(record)) ?? brief;
    this.verdicts.set(flag, verdict);
    if (!isOther(brief)) return;
    this.found({
      record,
      get text() {
        const { change = 'same', regressed } = verdict() ?? {};
        return `${regressed ? 'Regressed' : WORDS[change]}: ${label}`;
      },
    });
  }
}
