import { generateSync, type JsonSchema } from 'json-schema-faker';
import { type JsonObject, roundNumbers, stringifyJson } from '../../util/json/json.js';
import { listOf } from '../definitions/subschemas.js';
import { isIdKey } from '../saved-tests/propose/leaves.js';
import type { Variant } from '../schema/form/variants.js';
import { schemaProblems } from '../schema/validation.js';
import type { Tool } from '../types.js';
import { type KnownValues, type Option, RUN_FOLDER } from './known-values.js';
import {
  creates,
  isAddress,
  isFolder,
  isGuarded,
  isLabel,
  isPlace,
  isProse,
  isRemote,
  isTarget,
  isWait,
  stemsOf,
} from './names.js';

/** What the drafts of one server draw on. */
export interface Supplies {
  known: KnownValues;
  /** The paths in its fixture, the shallow ones first. A folder's ends in "/". */
  fixture: string[];
  /** It has a run folder, being run by a command. */
  hasRunFolder: boolean;
}

/** It names nothing in a project, should a tool take it for a path. */
export const WORD = 'mcpdraft';
const SEED = 1;
const MOST_OPTIONS = 14;
const LONGEST_DRAFT = 10_000;
/** None of them reaches a host. */
const ADDRESSES = [
  `data:text/html,<title>${WORD}</title><input id=${WORD} value=${WORD}><p>${WORD}`,
  'about:blank',
  `https://${WORD}.invalid/`,
  `${WORD}.invalid`,
];
const FORMATS = {
  uri: () => 'about:blank',
  url: () => 'about:blank',
  hostname: () => 'localhost',
  ipv4: () => '127.0.0.1',
  ipv6: () => '::1',
  email: () => `${WORD}@${WORD}.invalid`,
};
const DATES = { minDateTime: '2024-01-01T00:00:00Z', maxDateTime: '2024-12-31T00:00:00Z' };

/** By a word in the parameter's name or description. */
const LANGUAGES: [word: string, values: string[]][] = [
  ['sql', ['select 1']],
  ['selector', [`#${WORD}`, 'html']],
  ['glob', ['**/*']],
  ['json', ['{}']],
];

/** Undefined if the schema cannot be used. */
export function isValid(schema: JsonObject, value: unknown): boolean | undefined {
  try {
    return !schemaProblems(schema, value).length;
  } catch {
    return undefined; // `check` reports such a schema.
  }
}

function generated(schema: JsonObject): unknown[] {
  if (Number(schema.minLength) > LONGEST_DRAFT) return [];
  try {
    return [generateSync(roundNumbers(schema) as JsonSchema, { seed: SEED, formats: FORMATS, ...DATES })];
  } catch {
    return []; // The other values may do, and otherwise the server says what is wrong.
  }
}

/** What a description puts in quotes or gives as an example. */
function quotedIn(description: string): string[] {
  const quoted = [...description.matchAll(/(?<![\w`'"])([`'"])([^`'"\n]{1,80})\1/g)].map((match) => match[2] ?? '');
  const code = /(?:async )?\([^()]*\) => \{[^{}]*\}/.exec(description) ?? [];
  const example = /(?:e\.g\.|example)[,:]? ([\w.~-]+\w)/i.exec(description)?.slice(1) ?? [];
  return [...code, ...quoted, ...example].filter((text) => !/^([/\\~.]|[A-Za-z]:[/\\])/.test(text));
}

function places(key: string, tool: Tool, { fixture, hasRunFolder }: Supplies): string[] {
  const [folders = [], files = []] = [true, false].map((wanted) =>
    fixture.filter((path) => path.endsWith('/') === wanted).slice(0, 2),
  );
  const inRun = (paths: string[]): string[] =>
    hasRunFolder ? paths.map((path) => `${RUN_FOLDER}/${path}`.replace(/\/$/, '')) : [];
  const [old, holders, fresh] = [inRun(files), inRun([...folders, '']), inRun([WORD])];
  const wantsNew = isTarget(key) || (creates(tool.name) && stemsOf(key).length < 2 && !key.endsWith('s'));
  const wantsFolder = isFolder(key) || isFolder(tool.name) || !stemsOf(`${key} ${tool.name}`).includes('file');
  const existing = wantsFolder ? [...holders, ...old] : [...old, ...holders];
  const relative = files.flatMap((path) => [path.replace(/^.*\//, ''), path]);
  return [
    ...(wantsNew ? [...fresh, ...existing] : [...existing, ...fresh]),
    ...relative,
    isGuarded(key, tool) ? WORD : '.',
  ];
}

/** The values to try for a string or a number, the likeliest first. */
export function optionsFor(
  { kind, schema }: Variant,
  keys: string[],
  isOptional: boolean,
  tool: Tool,
  supplies: Supplies,
): Option[] {
  const key = keys.at(-1) ?? '';
  const description = typeof schema.description === 'string' ? schema.description.slice(0, 1000) : '';
  const alone = (values: unknown[]): Option[] => values.map((value) => ({ value, needs: [] }));
  const about = stemsOf(`${key} ${description}`);
  const { sure, possible } = supplies.known.forKey(key, [...[tool.name, ...keys].flatMap(stemsOf), ...about]);
  const given = alone([...listOf(schema.examples), ...('default' in schema ? [schema.default] : [])]);
  const invented = (values: unknown[]): Option[] => alone(values.filter((value) => !isRemote(value)));
  let options: Option[];
  if (kind === 'number') {
    const numeric = (list: Option[]): Option[] =>
      list.map((it) => ({ ...it, value: /^\d{1,15}$/.test(String(it.value)) ? Number(it.value) : it.value }));
    const small = invented([1, schema.minimum, 0, ...generated(schema)]);
    options = isWait(key)
      ? small
      : isIdKey(key)
        ? [...numeric(sure), ...given, ...numeric(possible), ...small]
        : [...given, ...small, ...numeric(sure)];
  } else if (isPlace(key, tool)) {
    const drafted = alone(places(key, tool, supplies));
    const isInRun = ({ value }: Option): boolean => String(value).startsWith(RUN_FOLDER);
    const isInFixture = ({ value }: Option): boolean =>
      supplies.fixture.some((path) => `${RUN_FOLDER}/${path}`.replace(/\/$/, '') === value);
    const absolute = sure
      .filter(isInRun)
      .slice(0, 1)
      .map((it) => (isInFixture(it) ? { ...it, needs: [] } : it));
    const isPlain = key === 'path' && !stemsOf(tool.name).some((stem) => stem === 'file' || isFolder(stem));
    const relative = [...sure.filter((it) => !isInRun(it)).slice(0, 3), ...drafted];
    // A relative path may lead into the project, so a tool that can do without one gets none to write to.
    const others = !isGuarded(key, tool) ? [...relative, ...given] : isOptional ? [] : relative;
    options = [...(isPlain ? absolute : []), ...drafted.filter(isInRun), ...absolute, ...others];
  } else if (isAddress(key)) {
    // A browser or a fetch takes any word for a host.
    const isWhole = ({ value }: Option): boolean => /^\w+:\/\//.test(String(value));
    options = [...sure.filter(isWhole).slice(0, 4), ...given, ...alone(ADDRESSES)];
  } else {
    const languages = alone(LANGUAGES.flatMap(([word, values]) => (about.includes(word) ? values : [])));
    const plain = [...alone([WORD]), ...invented(generated(schema))];
    const isNew = isProse(key) || (creates(tool.name) && stemsOf(key).length < 2 && isLabel(key));
    const hinted = [...given, ...languages, ...invented(quotedIn(description)).slice(0, 3)];
    const [known, guessed] = [sure.slice(0, 4), possible.slice(0, 3)];
    options = isNew ? [...hinted, ...plain, ...known, ...guessed] : [...known, ...hinted, ...guessed, ...plain];
  }
  const distinct = options.filter(
    ({ value }, at) => options.findIndex((other) => stringifyJson(other.value) === stringifyJson(value)) === at,
  );
  const valid = distinct.filter(({ value }) => typeof value === kind && isValid(schema, value) !== false);
  if (valid.length) return valid.slice(0, MOST_OPTIONS);
  return kind === 'number' ? alone([1]) : isGuarded(key, tool) ? distinct.slice(0, 1) : alone([WORD]);
}
