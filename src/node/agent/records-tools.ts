import { messageOf } from '../../util/errors.js';
import { iso } from '../../util/format.js';
import { aName, aString } from '../../util/json/fields.js';
import { listChoices } from '../../util/nearest.js';
import { rulesFor } from '../../model/compare/rules.js';
import { RECORDS_PATH } from '../../model/product.js';
import { isAnswer } from '../../model/records/judged.js';
import type { CallWithBody, InspectorRecord } from '../../model/types.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { writeProposal } from '../../project/proposals.js';
import { parseRecordsFile } from '../../project/records-file/format.js';
import { updatePrivateFile } from '../../project/records-file/private-files.js';
import { basisOfRecord } from '../../project/records-file/private-record.js';
import { recordsTool, requireRecord } from '../../project/records-file/query.js';
import type { AgentProject } from './agent-project.js';
import type { AgentTool } from './agent-server.js';
import { defineTool, READS, RECORD_ID } from './define-tool.js';
import { projectRecords } from './project-records.js';

const LONGEST_NOTE = 4000;

/** A record as the file has it now, and the user's rules for its tool. */
export async function readRecord(
  files: ProjectFiles,
  id: string,
): Promise<{ record: InspectorRecord; rules: readonly string[] }> {
  const text = await files.read(RECORDS_PATH);
  const file = text?.trim() ? parseRecordsFile(text) : undefined;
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

/** They read the records file on every call, so the agent sees what the user flagged a moment ago. None writes it. */
export function recordsTools({ files, library, servers }: AgentProject): AgentTool[] {
  return [
    { definition: recordsTool, run: (input) => projectRecords(files, input, { servers }) },
    defineTool(
      {
        name: 'propose_fix',
        title: 'Propose a fix',
        description:
          'Tells the user that you believe a flagged record is fixed. They see your note and test on the flag, and ' +
          'accept it or not: only they can rate. Call rerun_record first. It replaces your earlier proposal for it.',
        properties: {
          id: RECORD_ID,
          note: { type: 'string', description: 'What was wrong and what you changed, in a sentence or two.' },
          testId: { type: 'string', description: 'A saved test that proves the fix, from save_test.' },
        },
        required: ['id', 'note'],
        annotations: { ...READS, readOnlyHint: false },
      },
      async (input) => {
        const note = input.required('note', aString).trim();
        if (!note || note.length > LONGEST_NOTE) throw new RangeError(`note must have 1 to ${LONGEST_NOTE} characters`);
        const testId = input.optional('testId', aString) || undefined;
        const ids = await library.ids();
        if (testId && !ids.includes(testId))
          throw new Error(`Test not found: ${testId}.${listChoices(testId, ids, 'tests')}`);
        const { record } = await readRecord(files, input.required('id', aName));
        // It must come after the rating, even if that was made on a machine whose clock is ahead.
        const proposedAt = iso(Math.max(Date.now(), Date.parse(record.changedAt.rating)));
        await writeProposal(files, { id: record.id, note, testId, proposedAt });
        return { ok: true };
      },
    ),
  ];
}
