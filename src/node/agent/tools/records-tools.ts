import { iso } from '../../../util/format.js';
import { aName, aString } from '../../../util/json/fields.js';
import { listChoices } from '../../../util/text/nearest.js';
import { readNote } from '../../../model/records/proposal.js';
import { recordsTool } from '../../../project/records-file/query.js';
import type { AgentProject } from '../agent-project.js';
import type { AgentTool } from '../agent-server.js';
import { defineTool, READS, RECORD_ID } from './define-tool.js';
import { projectRecords, secretHider } from '../records/project-records.js';
import { readRecord } from '../records/read-record.js';
import { prove } from './save-test-tool.js';

/** They read the records on every call, so the agent sees what the user flagged a moment ago. None changes a record. */
export function recordsTools(project: AgentProject): AgentTool[] {
  const { files, library, servers, records } = project;
  return [
    { definition: recordsTool, run: (input) => projectRecords(files, input, { servers }, records) },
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
      async (input, { signal }) => {
        const note = readNote(input);
        const testId = input.optional('testId', aString) || undefined;
        const ids = await library.ids();
        if (testId && !ids.includes(testId))
          throw new Error(`Test not found: ${testId}.${listChoices(testId, ids, 'tests')}`);
        const { record } = await readRecord(project, input.required('id', aName));
        const known = testId ? (await library.list()).tests.find(({ id }) => id === testId) : undefined;
        const isProven = known?.proof?.proven && known.proof.record === record.id;
        // A test that was saved before the fix can be proven only now.
        const proof =
          known && !isProven ? await prove(project, await library.get(known.id), record.id, signal) : undefined;
        // It must come after the rating, even if that was made on a machine whose clock is ahead.
        const proposedAt = iso(Math.max(Date.now(), Date.parse(record.changedAt.rating)));
        await records.propose({
          id: record.id,
          note: (await secretHider(files.root, { servers }))({ ...record, comment: note }).comment,
          testId,
          proposedAt,
        });
        return {
          ok: true,
          ...(proof?.reason && {
            note: `${records.caveat ? 'The' : 'The user sees that the'} test is not proven. ${proof.reason}`,
          }),
        };
      },
    ),
  ];
}
