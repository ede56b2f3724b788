import { rulesFor } from '../../../model/compare/rules.js';

import { isAnswer } from '../../../model/records/judged.js';
import type { CallWithBody, InspectorRecord } from '../../../model/types.js';

import { parseRecordsFile, type RecordsFile } from '../../../project/records-file/format.js';
import { updatePrivateFile } from '../../../project/records-file/private-files.js';
import { basisOfRecord } from '../../../project/records-file/private-record.js';
import { requireRecord } from '../../../project/records-file/query.js';
import { messageOf } from '../../../util/errors.js';
import type { AgentProject } from '../agent-project.js';

type Project = Pick<AgentProject, 'files' | 'records'>;

/** With `id`, the other records may be left out. */
export async function readRecordsFile({ records }: Project, id?: string): Promise<RecordsFile | undefined> {
  const { text } = await records.fetch(id);
  return text?.trim() ? parseRecordsFile(text, records.name) : undefined;
}

/** A record as it is now, and the user's rules for its tool. */
export async function readRecord(
  project: Project,
  id: string,
): Promise<{ record: InspectorRecord; rules: readonly string[] }> {
  const file = await readRecordsFile(project, id);
  const record = requireRecord(file?.records ?? [], id);
  return { record, rules: file ? rulesFor(file.ignored, record) : [] };
}

/** Keeps a rerun for `inspector_records`. The call was made, so a failure is returned as a sentence, not thrown. */
export async function keepRerun(
  project: Project,
  record: InspectorRecord,
  rerun: CallWithBody,
): Promise<string | undefined> {
  try {
    // The user may have checked out another branch during the call.
    const { record: now } = await readRecord(project, record.id);
    if (isAnswer(rerun.call) && basisOfRecord(now) === basisOfRecord(record)) {
      await updatePrivateFile(project.files, now, { rerun });
    }
    return undefined;
  } catch (error) {
    return `inspector_records will not show this rerun. ${messageOf(error)}`;
  }
}
