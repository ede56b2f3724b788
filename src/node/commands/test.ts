import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import type { IntendedCall } from '../../model/policy/permission.js';
import type { LikeUpdate } from '../../model/saved-tests/run-step.js';
import { secretsOfTest } from '../../model/saved-tests/secrets/test-secrets.js';
import type { SavedTest, StepResult, TestRun } from '../../model/saved-tests/types.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { TESTS_FOLDER } from '../../project/paths.js';
import { junitXml } from '../saved-tests/junit.js';
import { nodeLibrary } from '../saved-tests/node-library.js';
import { countOf, explain, indent, stepLine, type Verdict, verdictLine } from '../saved-tests/report.js';
import { printable } from '../terminal.js';
import { runAfresh, type TestProject } from '../saved-tests/run-afresh.js';
import { type Controls, takeControls, writeUpdates } from '../saved-tests/update.js';
import { stopSignal } from '../system.js';
import { isUrl, namedServers, requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';

const print = (text: string): void => console.log(printable(text));

function cannotRun(id: string, message: string): Verdict {
  return { id, name: id, status: 'error', message, duration_ms: 0, steps: [] };
}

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

async function accept(
  verdict: Verdict & TestRun,
  updates: LikeUpdate[],
  { library }: TestProject,
  controls: () => Promise<Controls | undefined>,
): Promise<Verdict> {
  if (verdict.status !== 'passed') {
    print('  Nothing was updated, since the test also fails on more than "like" and "text".');
    return verdict;
  }
  try {
    print(indent(await writeUpdates(verdict.id, verdict, [updates, await controls()], library), 2));
    return { ...verdict, isUpdated: true };
  } catch (error) {
    return { ...verdict, status: 'error', message: messageOf(error) };
  }
}

async function runAndStore(id: string, project: TestProject, signal: AbortSignal, update: boolean): Promise<Verdict> {
  let saved: SavedTest;
  try {
    saved = await project.library.get(id);
  } catch (error) {
    return cannotRun(id, messageOf(error));
  }
  const onStep = (result: StepResult): void => print(indent(stepLine(result), 2));
  const updates: LikeUpdate[] = [];
  const onUpdate = update ? (found: LikeUpdate): void => void updates.push(found) : undefined;
  let sent: Iterable<string> = [];
  let calls: IntendedCall[] = [];
  const approve = (foreseen: IntendedCall[]): void => void (calls = foreseen);
  const run = await runAfresh(saved, project, {
    signal,
    onStep,
    onUpdate,
    approve,
    onSecrets: (secrets) => (sent = secrets),
  });
  const held = await secretsOfTest(saved.test, [saved.name], {}, undefined);
  const verdict = { ...run, id, name: saved.name, secrets: [...sent, ...held] };
  if (run.note) print(indent(run.note, 2));
  // Such a run says nothing true of the test as it was written, so it is not stored.
  if (updates.length) return accept(verdict, updates, project, () => takeControls(saved, calls, project, signal));
  // A read-only checkout must not change the verdict.
  await project.library.addRun(id, run).catch((error: unknown) => {
    console.error(printable(`The run of ${id} was not stored: ${messageOf(error)}`));
  });
  return verdict;
}

async function runAll(ids: string[], project: TestProject, update: boolean): Promise<Verdict[]> {
  const signal = stopSignal();
  const verdicts: Verdict[] = [];
  for (const id of ids) {
    print(`[${verdicts.length + 1}/${ids.length}] ${id}`);
    const verdict = await runAndStore(id, project, signal, update);
    verdicts.push(verdict);
    print(
      verdict.status === 'passed' ? verdictLine(verdict) : `${verdictLine(verdict)}\n${indent(explain(verdict), 6)}`,
    );
  }
  const [passed, failed, errors] = [
    countOf(verdicts, 'passed'),
    countOf(verdicts, 'failed'),
    countOf(verdicts, 'error'),
  ];
  const updated = update ? `, ${verdicts.filter(({ isUpdated }) => isUpdated).length} updated` : '';
  print(`\n${plural(ids.length, 'test')}: ${passed} passed, ${failed} failed, ${plural(errors, 'error')}${updated}`);
  return verdicts;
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
  });
  const { values, positionals } = line;
  const files = projectFiles(values.root);
  const serverLine = { ...line, positionals: positionals.filter(isUrl) };
  const named = await namedServers(serverLine, files.root);
  const ids = await nodeLibrary(files).ids();
  if (!ids.length) {
    const message = `No tests were found in ${join(files.root, TESTS_FOLDER)}.`;
    await writeJunit(values.junit, [cannotRun('no-tests', message)]);
    throw new Error(message);
  }
  const chosen = chooseTests(
    positionals.filter((word) => !isUrl(word)),
    ids,
  );
  const servers = named.length ? named : await requireServers(serverLine, files.root);
  const library = nodeLibrary(files, servers);
  const verdicts = await runAll(chosen, { library, servers }, values.update === true);
  await writeJunit(values.junit, verdicts, library.secrets);
  return countOf(verdicts, 'passed') === verdicts.length ? 0 : 1;
}
