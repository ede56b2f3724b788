import { plural } from '../../util/format.js';
import { standInNote } from '../../model/servers/stand-in.js';
import { outputDiff } from '../../model/compare/output-diff.js';
import type { RecordSummary } from '../../model/types.js';
import { activeCallsOf } from '../calls/active-calls.js';
import { rerun } from '../calls/execute.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { Job } from './job.js';

/** Reruns flagged records one after another, and finds whose output differs from the call before. */
export class FlaggedRerun extends Job {
  readonly kind = 'rerun';
  private changed = 0;
  private unchanged = 0;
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
    const { total, changed, unchanged } = this;
    if (!total) return 'Nothing is flagged. Mark a call Bad to flag it.';
    const unsent = total - changed - unchanged;
    const advice = !changed && this.mayRunOldCode ? ' If you edited the server, restart it first.' : '';
    return `${plural(changed, 'output')} changed, ${unchanged} did not${unsent ? `, ${unsent} not sent` : ''}.${advice}`;
  }

  private async rerun({ id, first, latest }: RecordSummary, label: string): Promise<void> {
    const { core, signal } = this;
    const servers = serversOf(core);
    // Its server may have been added after the question.
    const { name } = servers.requireForCall(first);
    if (first.server && first.server !== name) this.found({ text: `${standInNote(first.server, name)} ${label}` });
    if (servers.isRisky({ ...latest, server: name })) await this.confirm([latest.toolName]);
    const before = await core.reader.record(id);
    if (activeCallsOf(core).active.some(({ recordId }) => recordId === id)) throw new Error('It is running already.');
    const after = await rerun(core, id, { signal });
    // A cancelled call gave no output to compare. Cancelling this call alone, from its row, ends the job too.
    if (after.status === 'cancelled') this.cancel();
    signal.throwIfAborted();
    const diff = outputDiff((before.status === 'cancelled' && before.first) || before, after);
    if (!diff.length) return void this.unchanged++;
    this.changed++;
    this.found({ text: `Changed: ${label}`, diff });
  }
}
