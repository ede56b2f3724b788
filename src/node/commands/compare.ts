import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { rulesFor } from '../../model/compare/rules.js';
import { isAbout } from '../../model/cover/coverage.js';
import { allChanges } from '../../model/definitions/changes.js';
import { toolsCalledBy } from '../../model/definitions/tool-changes.js';
import { hideInDefinitions } from '../../model/secrets/hide-in-definitions.js';
import { compareVersions, type Side } from '../../model/versions/compare-versions.js';
import { readPastCalls } from '../../project/past-calls.js';
import { messageOf } from '../../util/errors.js';
import { stringifyJson } from '../../util/json/json.js';
import { projectServerNames } from '../configs/project-servers.js';
import { inspect, lintInNode } from '../definitions/inspect.js';
import { projectPolicy } from '../policy/project-policy.js';
import { nodeLibrary } from '../saved-tests/node-library.js';
import { connectTo } from '../saved-tests/test-project.js';
import { type FreshServer, FreshServers } from '../servers/fresh-servers.js';
import type { ServerConfig } from '../servers/server-config.js';
import { SERVER_OPTIONS } from '../servers/server-options.js';
import { print, printNote } from '../shell/output.js';
import { stopSignal } from '../system.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';
import { chooseVersions } from '../versions/choose-versions.js';
import { asMarkdown, asText, UNFINISHED_MARKDOWN } from '../versions/report.js';

const OPTIONS = { base: { type: 'string' }, markdown: { type: 'string' }, json: { type: 'boolean' } } as const;

type Inspected = Awaited<ReturnType<typeof inspect>> & { server: FreshServer };

/** One after the other, since both may want one lock. */
async function look(role: string, config: ServerConfig, project: string, signal: AbortSignal): Promise<Inspected> {
  try {
    return await FreshServers.use([config], { signal }, async (fresh) => {
      const { server } = await fresh.choose({ toolNames: [] });
      return { server, ...(await inspect(server, project)) };
    });
  } catch (cause) {
    signal.throwIfAborted();
    throw new Error(`The ${role} did not start, so nothing was compared. ${messageOf(cause)}`, { cause });
  }
}

export async function run(args: string[]): Promise<number> {
  const line = parseCommandLine(args, { ...ROOT_OPTION, ...SERVER_OPTIONS, ...OPTIONS });
  const { base: given, markdown, json, root } = line.values;
  if (!given?.trim()) throw new UsageError("compare needs --base: a server's name, a URL or a quoted command.");
  if (markdown !== undefined) {
    // So that a failure leaves neither an older report nor none to be posted.
    await mkdir(dirname(markdown), { recursive: true });
    await writeFile(markdown, UNFINISHED_MARKDOWN);
  }
  const files = projectFiles(root);
  const configs = await chooseVersions(line, given.trim(), files.root);
  const [library, policy, signal] = [
    nodeLibrary(files, Object.values(configs)),
    projectPolicy(files.root),
    stopSignal(),
  ];
  if (policy.fault) throw new Error(policy.fault);
  const [tests, { broken }, past, names] = await Promise.all([
    library.all(),
    library.list(),
    readPastCalls(files),
    projectServerNames(files.root),
  ]);
  [...broken.map(({ error }) => error), ...past.notes].forEach(printNote);

  const before = await look('base', configs.base, files.uri, signal);
  const after = await look('candidate', configs.candidate, files.uri, signal);
  const [base, candidate] = [before, after].map(({ server }): Side => ({
    server,
    connect: connectTo({ library, servers: [server.config] }, { signal }),
    isShared: 'url' in server.config,
  })) as [Side, Side];
  const { name } = candidate.server;
  const offered = new Set([base, candidate].flatMap(({ server }) => server.tools.map((tool) => tool.name)));
  const belongs = (named: string | undefined, tools: string[]): boolean =>
    named === name ||
    named === base.server.name ||
    (isAbout(named, name, names) && (!tools.length || tools.some((tool) => offered.has(tool))));
  const recorded = [
    ...past.records.map(({ server, setup, step }) => ({ server, steps: [...setup, step] })),
    ...past.sessions,
  ];
  const scripts = [
    ...tests.filter((saved) => {
      const calls = toolsCalledBy(saved, tests);
      return [saved.test, ...calls].every(({ server }) =>
        belongs(
          server,
          calls.map(({ tool }) => tool),
        ),
      );
    }),
    ...recorded
      .filter(({ server, steps }) =>
        belongs(
          server,
          steps.map(({ call }) => call.toolName),
        ),
      )
      .map(({ steps }) => steps),
  ];
  const { secrets } = library;
  const behaviour = await compareVersions({
    ...{ base, candidate, scripts, tests, policy, signal, secrets, projectUri: files.uri },
    rulesOf: (toolName) => rulesFor(past.ignored, { server: name, toolName }),
    onProgress: (done, total) => printNote(`[${done}/${total}] compared`),
  });

  const [old, now] = await Promise.all([
    hideInDefinitions(before.definitions, secrets),
    hideInDefinitions(after.definitions, secrets),
  ]);
  const baseFaults = before.faults.map((fault) => ({ ...fault, message: `In the base: ${fault.message}` }));
  const findings = [
    ...baseFaults,
    ...after.faults,
    ...allChanges(old, now),
    ...lintInNode(now.tools, after.server.protocolVersion),
  ];
  const report = { ...behaviour, findings: findings.map((finding) => ({ server: name, ...finding })) };
  if (markdown !== undefined) await writeFile(markdown, asMarkdown(report, name));
  await print(json ? stringifyJson(report, 2) : asText(report, name));
  return report.differences.length || findings.some(({ level }) => level === 'breaking') ? 1 : 0;
}
