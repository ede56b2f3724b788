import { coverServer, type ToolCover } from '../../model/cover/cover.js';
import { isAbout, testCounts } from '../../model/cover/coverage.js';
import { scratchNote } from '../../model/policy/permission.js';
import type { Policy } from '../../model/policy/policy.js';
import { TESTS_FOLDER } from '../../project/paths.js';
import { readPastCalls, seedsOf } from '../../project/past-calls.js';
import { oneLine, plural } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { projectServerNames } from '../configs/project-servers.js';
import { listFixture } from '../policy/fixture.js';
import { projectPolicy } from '../policy/project-policy.js';
import { nodeLibrary } from '../saved-tests/node-library.js';
import { indent } from '../saved-tests/report.js';
import { entriesFor } from '../saved-tests/suite.js';
import { connectTo } from '../saved-tests/test-project.js';
import type { FreshServer } from '../servers/fresh-servers.js';
import { requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { columns, print, printNote } from '../shell/output.js';
import { withServers } from '../shell/with-servers.js';
import { printable } from '../terminal.js';
import { parseCommandLine, projectFiles, ROOT_OPTION } from '../usage.js';

const OPTIONS = { ...ROOT_OPTION, ...SERVER_OPTIONS, write: { type: 'boolean' }, json: { type: 'boolean' } } as const;
const LONGEST_INPUT = 300;

function describe(server: FreshServer, covers: ToolCover[], policy: Policy): string {
  const rows = covers.map(({ tool, tests, written, notes = [], reason, isRefused }) => [
    tool,
    tests ? plural(tests, 'test') : 'no test',
    written
      ? [`wrote ${written}`, notes.join(' ')].filter(Boolean).join('. ')
      : isRefused
        ? 'not called'
        : (reason ?? (tests ? '' : 'reached')),
  ]);
  const faults = covers.flatMap(({ tool, findings }) =>
    findings.map(
      ({ kind, input, message }) =>
        `${kind.toUpperCase()}  ${tool} ${oneLine(stringifyJson(input), LONGEST_INPUT)}\n${indent(message, 2)}`,
    ),
  );
  const count = (is: (cover: ToolCover) => unknown): number => covers.filter(is).length;
  const refused = covers.filter(({ isRefused }) => isRefused).map(({ tool }) => ({ server, tool }));
  const [written, reached] = [count((it) => it.written), count((it) => !it.tests && !it.reason)];
  const cut = covers.flatMap(({ tool, untried }) => (untried ? `${tool} (${untried})` : []));
  const summary = [
    `${server.name}: ${count((it) => it.tests)} of ${plural(covers.length, 'tool')} with a test, ${plural(faults.length, 'finding')}.`,
    written && `Wrote ${plural(written, 'test')} to ${TESTS_FOLDER}. Each expects today's answer, so read them.`,
    reached && `"cover --write" makes tests of the ${reached} reached.`,
    cut.length && `Inputs left untried, for lack of time or after a fault: ${cut.join(', ')}.`,
    refused.length &&
      `${plural(refused.length, 'tool')} may write, and got no call. ${scratchNote(policy, server) ?? entriesFor(policy, refused.slice(0, 1))}`,
  ];
  return [columns(rows), faults.join('\n'), summary.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
}

export async function run(args: string[]): Promise<number> {
  const line = parseCommandLine(args, OPTIONS);
  const files = projectFiles(line.values.root);
  const configs = await requireServers(line, files.root);
  const [library, policy] = [nodeLibrary(files, configs), projectPolicy(files.root)];
  if (policy.fault) throw new Error(policy.fault);
  const [saved, past, listed] = await Promise.all([
    library.all(),
    readPastCalls(files),
    projectServerNames(files.root),
  ]);
  past.notes.forEach(printNote);

  return withServers(
    configs,
    async (fresh, signal) => {
      const { servers, faults } = await fresh.all();
      await fresh.close();
      faults.forEach(printNote);
      const names = [...listed, ...servers.map(({ name }) => name)];
      const reports: [FreshServer, ToolCover[]][] = [];
      for (const server of servers) {
        const covers = await coverServer({
          ...{ server, policy, signal, projectUri: files.uri, secrets: library.secrets },
          connect: connectTo({ library, servers: [server.config] }, { signal }),
          seeds: seedsOf(past, (name) => isAbout(name, server.name, names)),
          fixture: listFixture(server.config),
          tests: testCounts(saved, server, names),
          save: line.values.write ? (name, test) => library.saveProven(name, test) : undefined,
          onProgress: (doing, done, total) => printNote(`[${server.name} ${done}/${total}] ${doing}`),
        });
        reports.push([server, covers]);
      }
      const tools = reports.flatMap(([{ name }, covers]) =>
        covers.map(({ isRefused: _, ...cover }) => ({ server: name, ...cover })),
      );
      await print(
        line.values.json
          ? stringifyJson({ tools }, 2)
          : printable(reports.map((report) => describe(...report, policy)).join('\n\n')),
      );
      return faults.length || tools.some(({ findings }) => findings.some(({ kind }) => kind !== 'accepts-invalid'))
        ? 1
        : 0;
    },
    { isQuiet: true },
  );
}
