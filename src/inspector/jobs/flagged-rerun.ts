import { plural } from '../../util/format.js';
import { standInNote } from '../../model/servers/stand-in.js';
import type { RecordSummary } from '../../model/types.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { rerun } from '../calls/execute.js';
import type { Core } from '../core.js';
import { type Brief, verdictsOf } from '../history/verdicts.js';
import { serversOf } from '../servers/servers.js';
import { Job } from './job.js';

function timingNote(changed: (Brief | undefined)[]): string {
  const timings = changed.flatMap((brief) => brief?.timing ?? []);
  if (!timings.length) return '';
  const which =
    changed.length === 1 ? 'It differs' : `${timings.length} of them differ${timings.length === 1 ? 's' : ''}`;
  return ` ${which} only in ${[...new Set(timings)].join(' or ')}, which looks like a timing.`;
}

/** Reruns flagged records one after another, and finds whose output differs from the one that was rated. */
export class FlaggedRerun extends Job {
  readonly kind = 'rerun';
  /** Each gives a verdict as it is now, since the user may ignore a field while the report shows. */
  private readonly verdicts: (() => Brief | undefined)[] = [];
  private mayRunOldCode = false;

  /** @param records Left out, the flagged records of every tool. */
  constructor(
    core: Core,
    private readonly records?: RecordSummary[],
  ) {
    super(core);
  }

  protected async work(): Promise<void> {
    const { core } = this;
    const servers = serversOf(core);
    const records = this.records ?? (await core.reader.flagged());
    this.total = records.length;
    const calls = records
      .map(({ first, latest }) => ({ ...latest, server: first.server }))
      .filter((call) => servers.forCall(call));
    this.mayRunOldCode = calls.some((call) => servers.forCall(call)?.isRestartable);
    await this.confirm(calls.filter((call) => servers.isRisky(call)).map(({ toolName }) => toolName));
    await this.each(
      records,
      ({ first }) => `${first.toolName} ${first.inputPreview}`,
      'Not sent',
      (record, label) => this.rerun(record, label),
    );
  }

  protected summary(): string {
    const { total } = this;
    if (!total) return 'Nothing is flagged. Mark a call Bad to flag it.';
    const briefs = this.verdicts.map((verdict) => verdict());
    const changed = briefs.filter((brief) => brief?.change === 'changed');
    const unjudged = briefs.filter((brief) => !brief).length;
    const unsent = total - briefs.length;
    const counts = [
      `${plural(changed.length, 'output')} changed, ${briefs.length - changed.length - unjudged} did not`,
      unjudged && `${unjudged} had no earlier output`,
      unsent && `${unsent} not sent`,
    ];
    const advice = !changed.length && this.mayRunOldCode ? ' If you edited the server, restart it first.' : '';
    return `${counts.filter(Boolean).join(', ')}.${timingNote(changed)}${advice}`;
  }

  private async rerun({ id, first, latest }: RecordSummary, label: string): Promise<void> {
    const { core, signal } = this;
    const servers = serversOf(core);
    // Its server may have been added after the question.
    const { name } = servers.requireForCall(first);
    if (first.server && first.server !== name) this.found({ text: `${standInNote(first.server, name)} ${label}` });
    if (servers.isRisky({ ...latest, server: name })) await this.confirm([latest.toolName]);
    if (activeCallsOf(core).active.some(({ recordId }) => recordId === id)) throw new Error('It is running already.');
    const after = await rerun(core, id, { signal });
    // A cancelled call gave no output to compare. Cancelling this call alone, from its row, ends the job too.
    if (after.status === 'cancelled') this.cancel();
    signal.throwIfAborted();
    const [record] = await core.reader.callRows([after.runId ?? id]);
    const verdicts = verdictsOf(core);
    const brief = record && (await verdicts.briefOn(record));
    const verdict = (): Brief | undefined => (record && verdicts.knownBrief(record)) ?? brief;
    this.verdicts.push(verdict);
    if (brief?.change !== 'changed') return;
    this.found({
      record,
      get text() {
        return `${verdict()?.change === 'changed' ? 'Changed' : 'Unchanged'}: ${label}`;
      },
    });
  }
}
