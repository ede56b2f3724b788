import { fittingEntries, type IntendedCall } from '../../model/policy/permission.js';
import type { Policy } from '../../model/policy/policy.js';
import { withEntry } from '../../model/policy/policy-file.js';
import { POLICY_PATH } from '../../model/product.js';
import { NotRepeatable, onlyUnasked } from '../../model/saved-tests/proof.js';
import type { LikeUpdate } from '../../model/saved-tests/run-step.js';
import type { RunOptions } from '../../model/saved-tests/runner.js';
import { secretsOfTest } from '../../model/saved-tests/secrets/test-secrets.js';
import { TestSession } from '../../model/saved-tests/session.js';
import type { SavedTest, TestRun } from '../../model/saved-tests/types.js';
import { type Mark, scoreLine, TEST_MARKS } from '../../model/score.js';
import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import { projectPolicy } from '../policy/project-policy.js';
import type { Hooks } from '../servers/fresh-servers.js';
import { printable } from '../terminal.js';
import { countOf, explain, indent, stepLine, type Verdict, verdictLine } from './report.js';
import { connectTo, type TestProject } from './test-project.js';
import { takeControls, writeUpdates } from './update.js';

export const print = (text: string): void => console.log(printable(text));

export function cannotRun(id: string, message: string): Verdict {
  return { id, name: id, status: 'error', message, duration_ms: 0, steps: [] };
}

const failureText = (verdict: Verdict): string => `${verdictLine(verdict)}\n${indent(explain(verdict), 6)}`;

/** Only entries without an input are quoted, since that may hold a secret. */
export function entriesFor(policy: Policy, calls: IntendedCall[]): string {
  const entries = calls.flatMap((call) => fittingEntries(policy, 'automatic', { ...call, input: undefined }));
  const quoted = new Set(entries.map((entry) => JSON.stringify(withEntry({}, entry))));
  return quoted.size ? `If it is true, add to ${POLICY_PATH}: ${[...quoted].join(' or ')}` : '';
}

/** One pass over some tests, as the `test` command prints it. */
export class Suite {
  private readonly policy: Policy;
  private readonly session: TestSession;

  constructor(
    private readonly project: TestProject,
    private readonly hooks: Hooks,
  ) {
    this.policy = projectPolicy(project.servers[0]?.root);
    this.session = new TestSession(connectTo(project, hooks), this.policy);
  }

  async runAll(ids: string[], update: boolean): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    await this.each(ids, async (id) => {
      print(`[${verdicts.length + 1}/${ids.length}] ${id}`);
      const verdict = await this.run(id, { onStep: (result) => print(indent(stepLine(result), 2)) }, update);
      verdicts.push(verdict);
      print(verdict.status === 'passed' ? verdictLine(verdict) : failureText(verdict));
    });
    const counts = `${countOf(verdicts, 'passed')} passed, ${countOf(verdicts, 'failed')} failed`;
    const updated = update ? `, ${verdicts.filter(({ isUpdated }) => isUpdated).length} updated` : '';
    print(`\n${plural(ids.length, 'test')}: ${counts}, ${plural(countOf(verdicts, 'error'), 'error')}${updated}`);
    return verdicts;
  }

  /** Sends only what may go unasked, and prints only what does not hold. */
  async runUnasked(ids: string[]): Promise<void> {
    const marks: Mark[] = [];
    await this.each(ids, async (id) => {
      try {
        const verdict = await this.run(id, { approve: onlyUnasked(this.policy) }, false);
        marks.push(TEST_MARKS[verdict.status]);
        if (verdict.status !== 'passed') print(failureText(verdict));
      } catch (error) {
        if (!(error instanceof NotRepeatable)) throw error;
        marks.push('wait');
        print(`WAIT  ${id}  ${error.message} ${entriesFor(this.policy, error.calls)}`);
      }
    });
    print([this.policy.fault ?? [], `${scoreLine(marks)}. Watching for saves.`].flat().join('\n'));
  }

  private async each(ids: string[], handle: (id: string) => Promise<void>): Promise<void> {
    try {
      for (const id of ids) await handle(id);
    } finally {
      await this.session.close();
    }
  }

  private async run(id: string, options: RunOptions, update: boolean): Promise<Verdict> {
    const { library } = this.project;
    let saved: SavedTest;
    try {
      saved = await library.get(id);
    } catch (error) {
      return cannotRun(id, messageOf(error));
    }
    const updates: LikeUpdate[] = [];
    let sent: Iterable<string> = [];
    let calls: IntendedCall[] = [];
    const run = await this.session.run(saved, {
      ...options,
      signal: this.hooks.signal,
      onUpdate: update ? (found) => void updates.push(found) : undefined,
      approve(foreseen) {
        calls = foreseen;
        return options.approve?.(foreseen);
      },
      onSecrets: (secrets) => (sent = secrets),
    });
    const held = await secretsOfTest(saved.test, [saved.name], {}, undefined);
    const verdict = { ...run, id, name: saved.name, secrets: [...sent, ...held] };
    if (run.note) print(indent(run.note, 2));
    // Such a run says nothing true of the test as it was written, so it is not stored.
    if (updates.length) return this.accept(saved, verdict, updates, calls);
    // A read-only checkout must not change the verdict.
    await library.addRun(id, run).catch((error: unknown) => {
      console.error(printable(`The run of ${id} was not stored: ${messageOf(error)}`));
    });
    return verdict;
  }

  private async accept(
    saved: SavedTest,
    verdict: Verdict & TestRun,
    updates: LikeUpdate[],
    calls: IntendedCall[],
  ): Promise<Verdict> {
    const { project } = this;
    if (verdict.status !== 'passed') {
      print('  Nothing was updated, since the test also fails on more than "like" and "text".');
      return verdict;
    }
    try {
      // The server may allow only one process.
      await this.session.close();
      const controls = await takeControls(saved, calls, project, this.hooks.signal);
      print(indent(await writeUpdates(verdict.id, verdict, [updates, controls], project.library), 2));
      return { ...verdict, isUpdated: true };
    } catch (error) {
      return { ...verdict, status: 'error', message: messageOf(error) };
    }
  }
}
