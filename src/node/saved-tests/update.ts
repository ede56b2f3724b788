import { rewriteValue } from '../../util/json/rewrite.js';
import type { LikeUpdate } from '../../model/saved-tests/run-step.js';
import type { TestLibrary } from '../../project/tests/test-library.js';
import { versionOf } from '../../model/saved-tests/versions.js';
import { parseTest } from '../../model/saved-tests/test-format.js';
import type { TestRun } from '../../model/saved-tests/types.js';
import { stringifyJson } from '../../util/json/json.js';
import { indent, mismatchLines } from './report.js';

/** Writes the new `like` of each step into the file that holds it. Resolves with an account of what changed. */
export async function writeUpdates(
  id: string,
  run: TestRun,
  updates: LikeUpdate[],
  library: TestLibrary,
): Promise<string> {
  const files = new Map<string, { was: string; text: string }>();
  const likes = new Map<string, string>();
  const lines: string[] = [];
  for (const { call, like, changes } of updates) {
    const fileId = call.frame.nestedId ?? id;
    const [stage, index] = call.place;
    const place = `${fileId}: ${stage}[${index}].expect.like`;
    const earlier = likes.get(place);
    if (earlier === stringifyJson(like)) continue;
    if (earlier) throw new Error(`${place} was not updated: the step ran twice, and gave two outputs.`);
    likes.set(place, stringifyJson(like));
    const was = files.get(fileId)?.was ?? (await library.source(fileId));
    if (versionOf(parseTest(was).test) !== run.testVersions[fileId]) {
      throw new Error(`${place} was not updated: the file changed during the run.`);
    }
    const text = rewriteValue(files.get(fileId)?.text ?? was, [stage, index, 'expect', 'like'], like);
    files.set(fileId, { was, text });
    lines.push(`Updated ${place} (${call.step.tool})`, indent(changes.flatMap(mismatchLines).join('\n'), 2));
  }
  const secrets = updates.flatMap((update) => update.secrets);
  for (const [fileId, { was, text }] of files) {
    const notes = await library.edit(fileId, was, text, { secrets });
    lines.push(...notes.map((note) => `${fileId}: ${note}`));
  }
  return lines.join('\n');
}
