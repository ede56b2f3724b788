import { rulesFor } from '../../model/compare/rules.js';
import { RECORDS_PATH } from '../../model/product.js';
import { isAnswer } from '../../model/records/judged.js';
import type { CallWithBody, InspectorRecord } from '../../model/types.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { parseRecordsFile } from '../../project/records-file/format.js';
import { updatePrivateFile } from '../../project/records-file/private-files.js';
import { basisOfRecord } from '../../project/records-file/private-record.js';
import { requireRecord } from '../../project/records-file/query.js';
import { messageOf } from '../../util/errors.js';

export async function readRecordsFile(files: ProjectFiles): Promise<ReturnType<typeof parseRecordsFile> | undefined> {
  const text = await files.read(RECORDS_PATH);
  return text?.trim() ? parseRecordsFile(text) : undefined;
}

/** A record as the file has it now, and the user's rules for its tool. */
export async function readRecord(
  files: ProjectFiles,
  id: string,
): Promise<{ record: InspectorRecord; rules: readonly string[] }> {
  const file = await readRecordsFile(files);
  const record = requireRecord(file?.records ?? [], id);
  return { record, rules: file ? rulesFor(file.ignored, record) : [] };
}

/** Keeps a rerun for `inspector_records`. The call was made, so a failure is returned as a sentence, not thrown. */
export async function keepRerun(
  files: ProjectFiles,
  record: InspectorRecord,
  rerun: CallWithBody,
): Promise<string | undefined> {
  try {
    // The user may have checked out another branch during the call.
    const { record: now } = await readRecord(files, record.id);
    if (isAnswer(rerun.call) && basisOfRecord(now) === basisOfRecord(record)) {
      await updatePrivateFile(files, now, { rerun });
    }
    return undefined;
  } catch (error) {
    return `inspector_records will not show this rerun. ${messageOf(error)}`;
  }
}
