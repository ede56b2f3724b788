import { messageOf } from '../../../util/errors.js';
import { aBoolean, aName, aString, type Fields } from '../../../util/json/fields.js';
import type { TestRun } from '../../../model/saved-tests/types.js';
import { runAfresh } from '../../../model/saved-tests/session.js';
import { connectTo } from '../../saved-tests/test-project.js';
import { type AgentProject, serverParameter } from '../agent-project.js';
import type { AgentTool } from '../agent-server.js';
import { briefRun } from './brief-run.js';
import { CALLS, defineTool, testArgument, UNTRUSTED } from './define-tool.js';
import { REFUSAL_HINT } from '../guard.js';
import { TEST_PARAMETER } from './test-parameter.js';

async function run(project: AgentProject, input: Fields, signal: AbortSignal): Promise<TestRun> {
  const testId = input.optional('testId', aString);
  const options = { server: input.optional('server', aName), signal, approve: project.guard };
  const connect = connectTo(project, { signal }, options.server);
  if (!testId) {
    if (input.raw.test === undefined) throw new TypeError('Either testId or test must be given');
    return runAfresh({ test: testArgument(input) }, connect, options);
  }
  const ran = await runAfresh(await project.library.get(testId), connect, options);
  // The tools have been called by now, so the outcome must not be lost with the file.
  return project.library
    .addRun(testId, ran)
    .catch((error: unknown) => ({ ...ran, warning: `The run was not stored: ${messageOf(error)}` }));
}

export function runTestTool(project: AgentProject): AgentTool {
  return defineTool(
    {
      name: 'run_test',
      title: 'Run a test',
      description:
        'Runs a test, which really calls the tools of an MCP server. A stdio server is started afresh, so the run ' +
        'sees your latest edit (build first, if the server needs it); an HTTP server is not restarted. Give "testId" ' +
        'to run a saved test and store the run, or "test" to try one without storing anything. "status" is "passed", ' +
        '"failed" (a wrong answer: see "message" and the "failures" of the step) or "error" (no answer to judge). ' +
        (project.guard ? `${REFUSAL_HINT} ` : '') +
        UNTRUSTED,
      properties: {
        testId: { type: 'string', description: 'The id of a saved test. It wins over "test".' },
        test: TEST_PARAMETER,
        server: serverParameter(project, "The name of a server to use in place of the test's own."),
        includeBody: {
          type: 'boolean',
          default: true,
          description: 'False gives short outputs, and only for what failed. Prefer it: get_result has the rest.',
        },
      },
      annotations: CALLS,
    },
    async (input, { signal }) => {
      const includeBody = input.optional('includeBody', aBoolean) ?? true;
      const ran = await run(project, input, signal);
      return includeBody ? ran : briefRun(ran);
    },
  );
}
