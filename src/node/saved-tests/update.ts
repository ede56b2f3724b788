import { pauseAfter } from '../../model/compare/controls.js';
import { CONFIRMING_RUNS } from '../../model/compare/judge.js';
import { type IntendedCall, maySend } from '../../model/policy/permission.js';
import type { Sample } from '../../model/saved-tests/propose/sample.js';
import type { LikeUpdate } from '../../model/saved-tests/run-step.js';
import { runAfresh } from '../../model/saved-tests/session.js';
import { parseTest, usesVersion2 } from '../../model/saved-tests/test-format.js';
import type { CallStep, Expectation, SavedTest, TestRun } from '../../model/saved-tests/types.js';
import { versionOf } from '../../model/saved-tests/versions.js';
import type { TestLibrary } from '../../project/tests/test-library.js';
import { stringifyJson } from '../../util/json/json.js';
import { rewriteValue } from '../../util/json/rewrite.js';
import { parseJsonFile } from '../../util/json/syntax.js';
import { projectPolicy } from '../policy/project-policy.js';
import { indent, mismatchLines } from './report.js';
import { connectTo, type TestProject } from './test-project.js';

/** By the step's number. */
export type Controls = Map<string, Sample[]>;

/** Runs the test twice more, to see what varies. Undefined if it makes a call that may not be repeated unasked. */
export async function takeControls(
  saved: SavedTest,
  calls: IntendedCall[],
  project: TestProject,
  signal: AbortSignal,
): Promise<Controls | undefined> {
  const policy = projectPolicy(project.servers[0]?.root);
  if (!calls.every((call) => maySend(policy, 'automatic', call))) return undefined;
  const controls: Controls = new Map();
  const onUpdate = ({ call: { number }, sample }: LikeUpdate): void =>
    void controls.set(number, [...(controls.get(number) ?? []), sample]);
  for (let run = 0; run < CONFIRMING_RUNS; run++) {
    if (run) await pauseAfter(Date.now(), signal);
    await runAfresh(saved, connectTo(project, { signal }), { signal, onUpdate });
  }
  return controls;
}

/** A test of version 1 moves to version 2 if the new expectation needs that, and nothing else in it would change its meaning. */
function withExpectation(text: string, [stage, index]: LikeUpdate['call']['place'], expect: Expectation): string {
  const { test } = parseTest(text);
  const rewritten = rewriteValue(text, [stage, index, 'expect'], expect);
  if (test.version || !usesVersion2({ steps: [{ tool: '', expect }] })) return rewritten;
  const others = { ...test, [stage]: test[stage]?.with(index, { ...(test[stage][index] as CallStep), expect: {} }) };
  if (usesVersion2(others))
    throw new Error('The new output needs "version": 2, in which other text of the test would be a placeholder.');
  return rewriteValue(rewritten, [], Object.assign({ version: 2 }, parseJsonFile(rewritten), { version: 2 }));
}

/** Writes the new expectation of each step into the file that holds it. Resolves with an account of what changed. */
export async function writeUpdates(
  id: string,
  run: TestRun,
  [updates, controls]: [LikeUpdate[], Controls | undefined],
  library: TestLibrary,
): Promise<string> {
  const files = new Map<string, { was: string; text: string }>();
  const written = new Map<string, string>();
  const lines: string[] = [];
  for (const { call, rewrite, changes } of updates) {
    const fileId = call.frame.nestedId ?? id;
    const [stage, index] = call.place;
    const place = `${fileId}: ${stage}[${index}].expect.${changes[0]?.check}`;
    const expect = { ...call.step.expect, ...rewrite(controls?.get(call.number) ?? []) };
    const earlier = written.get(place);
    if (earlier === stringifyJson(expect)) continue;
    if (earlier) throw new Error(`${place} was not updated: the step ran twice, and gave two outputs.`);
    written.set(place, stringifyJson(expect));
    const was = files.get(fileId)?.was ?? (await library.source(fileId));
    if (versionOf(parseTest(was).test) !== run.testVersions[fileId]) {
      throw new Error(`${place} was not updated: the file changed during the run.`);
    }
    files.set(fileId, { was, text: withExpectation(files.get(fileId)?.text ?? was, call.place, expect) });
    lines.push(`Updated ${place} (${call.step.tool})`, indent(changes.flatMap(mismatchLines).join('\n'), 2));
  }
  const secrets = updates.flatMap((update) => update.secrets);
  for (const [fileId, { was, text }] of files) {
    const notes = await library.edit(fileId, was, text, { secrets });
    lines.push(...notes.map((note) => `${fileId}: ${note}`));
  }
  if (!controls)
    lines.push(
      'It may write, so it was not run again to see what varies. A fresh id in the new output is now expected as it is.',
    );
  return lines.join('\n');
}
