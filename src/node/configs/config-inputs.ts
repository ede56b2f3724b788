import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { aBoolean, aName, anArray, aString, Fields } from '../../util/json/fields.js';
import { isObject } from '../../util/json/json.js';
import { printable } from '../terminal.js';

/** A value that a config leaves to the user, as `${input:id}`. */
export interface ConfigInput {
  id: string;
  description?: string;
  password: boolean;
  default?: string;
  /** The choices of a `pickString`. */
  options?: string[];
}

/** Resolves with undefined when there is no answer. */
export type AskInput = (input: ConfigInput) => Promise<string | undefined>;

/** The environment variable that answers an input: `api-key` is `MCP_INPUT_API_KEY`. */
export const inputVariable = (id: string): string => `MCP_INPUT_${id.toUpperCase().replace(/[^A-Z\d]/g, '_')}`;

/** What a config's `inputs` say about one id. An id that they leave out is taken for a secret. */
export function describeInput(config: Fields, id: string): ConfigInput {
  const inputs = config.optional('inputs', anArray) ?? [];
  const index = inputs.findIndex((input) => isObject(input) && input.id === id);
  if (index === -1) return { id, password: true };
  const fields = new Fields(inputs[index], `${config.pathOf('inputs')}[${index}]`);
  return {
    id: fields.required('id', aName),
    description: fields.optional('description', aString),
    password: fields.optional('password', aBoolean) ?? false,
    default: fields.optional('default', aString),
    options: fields.optional('options', anArray)?.map((option) => String(isObject(option) ? option.value : option)),
  };
}

/** So that reading an edited config again asks nothing twice. */
const answers = new Map<string, string>();

/** Asks on the terminal. Without one, as in CI or under an agent, the input's default is the answer. */
export const askOnTerminal: AskInput = async (input) => {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return input.default;
  const key = JSON.stringify(input);
  if (answers.has(key)) return answers.get(key);
  const choices = input.options ? ` (${input.options.join(', ')})` : '';
  const fallback = input.default && !input.password ? ` [${input.default}]` : '';
  const question = printable(`${input.description ?? input.id}${choices}${fallback}: `);
  // Readline echoes to its output, so a password's goes nowhere.
  const output = input.password ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  if (input.password) process.stderr.write(question);
  terminal.on('SIGINT', () => {
    terminal.close();
    process.kill(process.pid, 'SIGINT');
  });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('line', resolve).once('close', () => resolve(''));
    terminal.setPrompt(question);
    terminal.prompt();
  });
  terminal.close();
  if (input.password) process.stderr.write('\n');
  const given = answer || input.default;
  if (given !== undefined) answers.set(key, given);
  return given;
};
