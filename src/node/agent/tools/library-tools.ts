import { aCount, aString } from '../../../util/json/fields.js';
import type { BrokenFile } from '../../../project/json-files.js';
import type { AgentProject } from '../agent-project.js';
import type { AgentTool } from '../agent-server.js';
import { defineTool, READS, UNTRUSTED } from './define-tool.js';

const TEST_ID = { type: 'string', description: 'The id of a test, from save_test or list_tests.' };
const STALE = '"stale": true means that the test, or one that it runs, has changed since that run.';

function brokenIfAny({ broken, ...listing }: { broken: BrokenFile[] }): object {
  return broken.length ? { ...listing, broken } : listing;
}

/** The tools that manage saved tests and read their runs. None of them calls a server's tool. */
export function libraryTools({ library }: AgentProject): AgentTool[] {
  return [
    defineTool(
      {
        name: 'list_tests',
        title: 'List tests',
        description: `Lists the saved tests, each with its last run. ${STALE} Unreadable files are under "broken".`,
        properties: {},
        annotations: READS,
      },
      async () => brokenIfAny(await library.list()),
    ),
    defineTool(
      {
        name: 'get_test',
        title: 'Get a test',
        description: 'Returns the name and the steps of a saved test, in the form that save_test takes.',
        properties: { id: TEST_ID },
        required: ['id'],
        annotations: READS,
      },
      (input) => library.get(input.required('id', aString)),
    ),
    defineTool(
      {
        name: 'delete_test',
        title: 'Delete a test',
        description:
          'Deletes a saved test and its stored runs for good. Tests that run it as a step will then not pass.',
        properties: { id: TEST_ID },
        required: ['id'],
        annotations: { ...READS, readOnlyHint: false, destructiveHint: true },
      },
      async (input) => {
        await library.delete(input.required('id', aString));
        return { ok: true };
      },
    ),
    defineTool(
      {
        name: 'list_results',
        title: 'List results',
        description: `Lists the stored runs of a saved test, newest first. The last 50 are kept. ${STALE}`,
        properties: {
          testId: TEST_ID,
          limit: { type: 'integer', minimum: 0, description: 'The most runs to return.' },
        },
        required: ['testId'],
        annotations: READS,
      },
      async (input) =>
        brokenIfAny(await library.listRuns(input.required('testId', aString), input.optional('limit', aCount))),
    ),
    defineTool(
      {
        name: 'get_result',
        title: 'Get a result',
        description:
          'Returns one stored run in full: the input and output of each step, and what was expected where it failed. ' +
          UNTRUSTED,
        properties: { testId: TEST_ID, runId: { type: 'string', description: 'From run_test or list_results.' } },
        required: ['testId', 'runId'],
        annotations: READS,
      },
      (input) => library.getRun(input.required('testId', aString), input.required('runId', aString)),
    ),
  ];
}
