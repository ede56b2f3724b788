import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { allChanges, OTHER_LISTS, type OtherList } from '../../model/definitions/changes.js';
import { failsCheck, type Finding } from '../../model/definitions/finding.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { hideInDefinitions } from '../../model/secrets/hide-in-definitions.js';
import { readSnapshot, snapshotPath, writeSnapshot } from '../../project/definitions.js';
import { inspect, lintInNode } from '../definitions/inspect.js';
import { countsOf, findingLines } from '../definitions/report.js';
import type { NodeFiles } from '../node-files.js';
import { projectSecrets } from '../secrets/project-secrets.js';
import type { FreshServer } from '../servers/fresh-servers.js';
import { requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { print, printNote } from '../shell/output.js';
import { withServers } from '../shell/with-servers.js';
import { printable } from '../terminal.js';
import { parseCommandLine, projectFiles, ROOT_OPTION } from '../usage.js';

interface Report {
  server: string;
  /** Such as "3 tools, 1 prompt". */
  contents: string;
  /** What became of the snapshot. */
  outcome: string;
  findings: Finding[];
}

const UNUSED = 'No snapshot was compared or written.';

async function check(server: FreshServer, files: NodeFiles, secrets: SecretsHost, update: boolean): Promise<Report> {
  const { name, tools, protocolVersion } = server;
  const path = snapshotPath(name);
  const { definitions, faults } = await inspect(server, files.uri);
  const lists = (Object.keys(OTHER_LISTS) as OtherList[]).filter((list) => definitions[list]?.length);
  const counts = lists.map((list) => plural(definitions[list]?.length ?? 0, OTHER_LISTS[list][0]));
  const report = (outcome: string, more: Finding[] = []): Report => ({
    server: name,
    contents: [plural(tools.length, 'tool'), ...counts].join(', '),
    outcome,
    findings: [...faults, ...more, ...lintInNode(tools, protocolVersion)],
  });
  // A list that may lack items can neither be compared nor kept.
  if (update ? faults.length : server.faults.length) return report(UNUSED);
  if (update) return writeSnapshot(files, name, definitions, secrets).then(() => report(`Wrote ${path}.`));
  return readSnapshot(files, name).then(
    async (earlier) => {
      if (!earlier) return report(`There is no snapshot to compare with; "check --update" writes ${path}.`);
      // The snapshot too, since an earlier release wrote secrets into it.
      const [before, after] = await Promise.all([
        hideInDefinitions(earlier, secrets),
        hideInDefinitions(definitions, secrets),
      ]);
      const lack = lists.some((list) => !earlier[list]) ? ' It holds only tools; "check --update" adds the rest.' : '';
      return report(`Compared with ${path}.${lack}`, allChanges(before, after));
    },
    (error: unknown) =>
      report(UNUSED, [
        { level: 'error', message: messageOf(error), fix: 'Mend it, or replace it with "check --update".' },
      ]),
  );
}

const describe = ({ server, contents, outcome, findings }: Report): string =>
  [
    ...findingLines(findings, server),
    `${server}: ${contents}, ${countsOf(findings) || 'no findings'}. ${outcome}`,
  ].join('\n');

export async function run(args: string[]): Promise<number> {
  const options = { update: { type: 'boolean' }, json: { type: 'boolean' } } as const;
  const line = parseCommandLine(args, { ...ROOT_OPTION, ...SERVER_OPTIONS, ...options });
  const files = projectFiles(line.values.root);
  const configs = await requireServers(line, files.root);
  const secrets = projectSecrets(files.root, configs);
  return withServers(
    configs,
    async (fresh) => {
      const { servers, faults } = await fresh.all();
      const reports = await Promise.all(
        servers.map((server) => check(server, files, secrets, line.values.update ?? false)),
      );
      const findings = reports.flatMap(({ server, findings }) => findings.map((finding) => ({ server, ...finding })));
      faults.forEach(printNote);
      await print(line.values.json ? stringifyJson({ findings }, 2) : printable(reports.map(describe).join('\n\n')));
      return faults.length || findings.some(failsCheck) ? 1 : 0;
    },
    { isQuiet: true },
  );
}
