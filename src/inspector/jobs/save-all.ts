import { stepOf } from '../../model/compare/verdict.js';
import { baselineIdOf } from '../../model/records/judged.js';
import { permissionsOf } from '../../model/replay/permissions.js';
import { isKnownToNeedSetup, setupOf } from '../../model/replay/setup.js';
import type { RecordSummary } from '../../model/types.js';
import { requireBody } from '../../store/reader.js';
import { plural } from '../../util/format.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import { serversOf } from '../servers/servers.js';
import { evidenceOf } from '../verdicts/evidence.js';
import { labelOf } from './flagged-rerun.js';
import { Job } from './job.js';
import type { SavedTests } from './saved-tests.js';
import { TestMaker } from './test-maker.js';

/** Makes a test of each Good record that has none. */
export class SaveAll extends Job {
  readonly kind = 'tests';
  private saved = 0;
  private proven = 0;
  private tested = 0;

  constructor(
    core: Core,
    private readonly tests: SavedTests,
    override readonly scope?: string,
  ) {
    super(core);
  }

  protected async work(): Promise<void> {
    const { core, tests, scope } = this;
    await Promise.all([tests.refresh(), policyOf(core).read()]);
    if (tests.error) throw new Error(`Cannot read the tests. ${tests.error}`);
    // A test that was saved before the fix expects nothing of it.
    const covered = new Set(
      tests.listing?.tests.flatMap(({ record, proof }) => (proof?.proven === false ? [] : record)),
    );
    const good = (await core.store.archived()).filter(({ first }) => !scope || first.server === scope);
    const records = good.filter(({ id }) => !covered.has(id));
    this.tested = good.length - records.length;
    this.total = records.length;
    await this.each(records, labelOf, 'Left out', (record, label) => this.save(record, label));
  }

  protected summary(): string {
    const { saved, proven, tested, total } = this;
    if (!total) return tested ? 'Every Good record has a test.' : 'No record is rated Good.';
    const parts = [`Saved ${plural(saved, 'test')}, ${proven} proven`, total > saved && `${total - saved} left out`];
    return `${parts.filter(Boolean).join('; ')}.${tested ? ` ${plural(tested, 'record')} had one already.` : ''}`;
  }

  private async save(record: RecordSummary, label: string): Promise<void> {
    const { core, signal } = this;
    await this.refuseWrites(record);
    const maker = new TestMaker(core);
    const { id, notes } = await maker.saveAsItStands(await maker.make([record], signal));
    this.saved++;
    const { proven, reason = '' } = await maker.prove(id, undefined, signal);
    if (proven) this.proven++;
    if (!proven || notes.length)
      this.found({ text: [`${proven ? 'Saved' : 'Not proven'}: ${label}.`, reason, ...notes].join(' ') });
  }

  /** `test` sends whatever a test holds, so a write on real data is saved only one by one. */
  private async refuseWrites(record: RecordSummary): Promise<void> {
    const { core } = this;
    const server = serversOf(core).requireRoute(record.first.server, [record.first.toolName]);
    await this.untilCancelled(server.ready());
    await this.untilCancelled(server.refresh('tools', 'use'));
    const evidence = await evidenceOf(core).ofBaseline(record);
    const setup = isKnownToNeedSetup(evidence) ? setupOf(evidence) : [];
    const { mayRepeat } = permissionsOf(await policyOf(core).read(), server.destination);
    const write = [stepOf(await requireBody(core.store, baselineIdOf(record))), ...setup].find((it) => !mayRepeat(it));
    if (write) throw new Error(`${write.call.toolName} may write, and ${server.name} is not scratch.`);
  }
}
