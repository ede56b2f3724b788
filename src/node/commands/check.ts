import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { definitionChanges } from '../../model/definitions/changes.js';
import { failsCheck, type Finding, type Level } from '../../model/definitions/finding.js';
import { lintTools } from '../../model/definitions/lint.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { hideInTools } from '../../model/secrets/hide-in-tools.js';
import { readSnapshot, snapshotPath, writeSnapshot } from '../../project/definitions.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { projectSecrets } from '../secrets/project-secrets.js';
import type { FreshServer } from '../servers/fresh-servers.js';
import { requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { print, printNote } from '../shell/output.js';
import { withServers } from '../shell/with-servers.js';
import { printable } from '../terminal.js';
import { parseCommandLine, projectFiles, ROOT_OPTION } from '../usage.js';

interface Report {
  server: string;
  tools: number;
  /** What became of the snapshot. */
  snapshot: 'none' | 'compared' | 'written' | 'unused';
  findings: Finding[];
}

const NOUNS: Record<Level, string> = {
  error: 'error',
  breaking: 'breaking change',
  warning: 'warning',
  change: 'other change',
};

async function check(server: FreshServer, files: ProjectFiles, secrets: SecretsHost, update: boolean): Promise<Report> {
  const { name, tools, faults, protocolVersion } = server;
  const lint = lintTools(tools, protocolVersion);
  const report = (snapshot: Report['snapshot'], more: Finding[] = []): Report => ({
    server: name,
    tools: tools.length,
    snapshot,
    findings: [...more, ...lint],
  });
  const errors = (messages: string[], fix: string): Finding[] =>
    messages.map((message) => ({ level: 'error', message, fix }));
  // A list that may lack tools can neither be compared nor kept.
  if (faults.length) return report('unused', errors(faults, "Mend the server's reply to tools/list."));
  if (update) return writeSnapshot(files, name, tools, secrets).then(() => report('written'));
  return readSnapshot(files, name).then(
    async (earlier) => {
      if (!earlier) return report('none');
      // The snapshot too, since an earlier release wrote secrets into it.
      const [before, after] = await Promise.all([hideInTools(earlier, secrets), hideInTools(tools, secrets)]);
      return report('compared', definitionChanges(before, after));
    },
    (error: unknown) => report('unused', errors([messageOf(error)], 'Mend it, or replace it with "check --update".')),
  );
}

function describe({ server, tools, snapshot, findings }: Report): string {
  const path = snapshotPath(server);
  const groups = Object.entries(NOUNS).map(([level, noun]) => ({
    noun,
    found: findings.filter((finding) => finding.level === level),
  }));
  const lines = groups.flatMap(({ found }) =>
    found.map(
      ({ level, tool, message, fix }) => `${level.padEnd(8)}  ${tool ?? server}: ${message}\n${' '.repeat(10)}${fix}`,
    ),
  );
  const counts = groups.flatMap(({ noun, found }) => (found.length ? [plural(found.length, noun)] : []));
  const outcome = {
    none: `There is no snapshot to compare with; "check --update" writes ${path}.`,
    compared: `Compared with ${path}.`,
    written: `Wrote ${path}.`,
    unused: 'No snapshot was compared or written.',
  }[snapshot];
  return [...lines, `${server}: ${plural(tools, 'tool')}, ${counts.join(', ') || 'no findings'}. ${outcome}`].join(
    '\n',
  );
}

export async function run(args: string[]): Promise<number> {
  const options = { update: { type: 'boolean' }, json: { type: 'boolean' } } as const;
  const line = parseCommandLine(args, { ...ROOT_OPTION, ...SERVER_OPTIONS, ...options });
  const files = projectFiles(line.values.root);
  const configs = await requireServers(line, files.root);
  const secrets = projectSecrets(files.root, configs);
  return withServers(configs, async (fresh) => {
    const { servers, faults } = await fresh.all();
    const reports = await Promise.all(
      servers.map((server) => check(server, files, secrets, line.values.update ?? false)),
    );
    const findings = reports.flatMap(({ server, findings }) => findings.map((finding) => ({ server, ...finding })));
    faults.forEach(printNote);
    await print(line.values.json ? stringifyJson({ findings }, 2) : printable(reports.map(describe).join('\n\n')));
    return faults.length || findings.some(failsCheck) ? 1 : 0;
  });
}
