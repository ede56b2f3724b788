import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { TESTS_FOLDER } from '../../project/paths.js';
import { junitXml } from '../saved-tests/junit.js';
import { nodeLibrary } from '../saved-tests/node-library.js';
import { countOf, type Verdict } from '../saved-tests/report.js';
import { cannotRun, print, Suite } from '../saved-tests/suite.js';
import { watchTests } from '../saved-tests/watch-tests.js';
import { asKept, isUrl, namedServers, requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { stopSignal } from '../system.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';
import { toolsCalledBy } from '../../model/definitions/tool-changes.js';
import { plural } from '../../util/format.js';
import { projectServerNames } from '../configs/project-servers.js';
import type { TestProject } from '../saved-tests/test-project.js';
import { FreshServers } from '../servers/fresh-servers.js';

/** A word is an id, or a test's file as a shell completes it. */
function chooseTests(words: string[], ids: string[]): string[] {
  const chosen = words.map((word) => {
    const id = [word, word.replace(/^.*[/\\]|\.json$/g, '')].find((candidate) => ids.includes(candidate));
    if (id !== undefined) return id;
    throw new UsageError(
      `Test not found: ${word}. The tests are: ${ids.join(', ')}. A server's command goes after "--".`,
    );
  });
  return words.length ? [...new Set(chosen)] : ids;
}

/** The tests that name another server of the project, and call a tool that the chosen one lacks. */
async function testsOfOthers({ library, servers }: TestProject, root: string, signal: AbortSignal): Promise<string[]> {
  const [tests, names] = await Promise.all([library.all(), projectServerNames(root)]);
  const others = tests.filter(
    ({ test }) => test.server && test.server !== servers[0]?.name && names.includes(test.server),
  );
  if (!others.length) return [];
  const tools = await FreshServers.use(
    servers,
    { signal },
    async (fresh) => (await fresh.choose({ toolNames: [] })).server.tools,
  );
  const isLacking = ({ tool }: { tool: string }): boolean => !tools.some(({ name }) => name === tool);
  return others.filter((saved) => toolsCalledBy(saved, tests).some(isLacking)).map(({ id }) => id);
}

async function writeJunit(file: string | undefined, verdicts: Verdict[], secrets?: SecretsHost): Promise<void> {
  if (file === undefined) return;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, await junitXml(verdicts, secrets));
}

export async function run(args: string[]): Promise<number> {
  const line = parseCommandLine(args, {
    ...ROOT_OPTION,
    ...SERVER_OPTIONS,
    junit: { type: 'string' },
    update: { type: 'boolean' },
    watch: { type: 'boolean' },
  });
  const { values, positionals } = line;
  if (values.watch && (values.update || values.junit))
    throw new UsageError('--watch takes neither --update nor --junit.');
  const files = projectFiles(values.root);
  const serverLine = { ...line, positionals: positionals.filter(isUrl) };
  const named = await namedServers(serverLine, files.root);
  const ids = await nodeLibrary(files).ids();
  if (!ids.length) {
    const message = `No tests were found in ${join(files.root, TESTS_FOLDER)}.`;
    await writeJunit(values.junit, [cannotRun('no-tests', message)]);
    throw new Error(message);
  }
  const words = positionals.filter((word) => !isUrl(word));
  const wanted = chooseTests(words, ids);
  const servers = named.length ? named : await requireServers(serverLine, files.root);
  const library = nodeLibrary(files, servers);
  if (values.watch) {
    await watchTests(files, { library, servers: asKept(servers, serverLine, files.root) }, words.length ? wanted : []);
    return 0;
  }
  const [project, signal] = [{ library, servers }, stopSignal()];
  const foreign = words.length || values.name === undefined ? [] : await testsOfOthers(project, files.root, signal);
  const chosen = wanted.filter((id) => !foreign.includes(id));
  if (!chosen.length) throw new Error(`Every test is of another server than "${values.name}".`);
  if (foreign.length) print(`Left out ${plural(foreign.length, 'test')} of other servers.`);
  const verdicts = await new Suite(project, { signal }).runAll(chosen, values.update === true);
  await writeJunit(values.junit, verdicts, library.secrets);
  return countOf(verdicts, 'passed') === verdicts.length ? 0 : 1;
}
