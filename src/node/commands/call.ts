import { buffer } from 'node:stream/consumers';
import { messageOf } from '../../util/errors.js';
import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import { indentJson } from '../../util/json/text.js';
import { outputOf, outputText } from '../../model/calls/content.js';
import { encodeError, wireTextOf } from '../../model/calls/outcome.js';
import { statusLabel } from '../../model/labels.js';
import type { Outcome } from '../../model/types.js';
import { decodeText } from '../../project/project-files.js';
import { requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { print, printNote, showProgress } from '../shell/output.js';
import { takeTool, withServers } from '../shell/with-servers.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';
import { compilePath } from '../../util/json/locate.js';
import { parseArguments } from '../../util/json/syntax.js';
import { selectText } from '../../model/calls/select.js';
import { locateInVm } from '../run-in-vm.js';

const OPTIONS = { input: { type: 'string' }, select: { type: 'string' }, json: { type: 'boolean' } } as const;

/** Reads a flag's value before any server starts, so that a typo costs no call. */
async function readFlag<T>(flag: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    throw new UsageError(`${flag}: ${messageOf(cause)}`, { cause });
  }
}

async function readInput(word: string | undefined): Promise<JsonObject> {
  if (word === undefined) return {};
  const text = word === '-' ? decodeText('The input', await buffer(process.stdin)) : word;
  return parseArguments(text);
}

function readSelector(path: string): (outcome: Outcome) => string {
  compilePath(path);
  return ({ result, resultText }) => selectText({ ...outputOf(result), resultText }, path, locateInVm);
}

function wholeResult(outcome: Outcome): string {
  const text = wireTextOf(outcome);
  return text === undefined
    ? stringifyJson({ error: outcome.error && encodeError(outcome.error) }, 2)
    : indentJson(text);
}

export async function run(args: string[]): Promise<number> {
  const [toolName, line] = takeTool(parseCommandLine(args, { ...ROOT_OPTION, ...SERVER_OPTIONS, ...OPTIONS }));
  const { values } = line;
  const path = values.select;
  if (toolName === undefined) throw new UsageError('call needs the name of a tool. The command "tools" lists them.');
  if (values.json && path !== undefined) throw new UsageError('Give --select or --json. What --select prints is JSON.');
  const input = await readFlag('--input', () => readInput(values.input));
  const select = path === undefined ? undefined : await readFlag('--select', () => readSelector(path));
  const configs = await requireServers(line, projectFiles(values.root).root, { needsKey: false });

  return withServers(configs, async (servers, signal) => {
    const { server, tool, note } = await servers.withTool(toolName);
    if (note) printNote(note);
    const outcome = await server.callTool(tool, input, { signal, onProgress: showProgress });
    signal.throwIfAborted();
    const hasFailed = outcome.status !== 'completed';
    const text = outputText({ ...outputOf(outcome.result), resultText: outcome.resultText });
    if (values.json) await print(wholeResult(outcome));
    else if (select && !hasFailed) await print(select(outcome));
    // What went wrong is not the value that was asked for.
    else if (text) await (select ? printNote(text) : print(text));
    if (outcome.warning) printNote(outcome.warning);
    if (hasFailed) printNote([statusLabel(outcome), outcome.error?.message].filter(Boolean).join(': '));
    return hasFailed ? 1 : 0;
  });
}
