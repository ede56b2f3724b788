import { oneLine } from '../../util/format.js';
import { groupBy } from '../../util/group.js';
import { jsonInText, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { parseArguments } from '../../util/json/syntax.js';
import { Lanes } from '../../util/lanes.js';
import { GET_PROMPT, READ_RESOURCE, readOf } from '../calls/reads.js';
import { describeDifference, placeLabel } from '../compare/diff/diff-text.js';
import type { Difference } from '../compare/difference.js';
import type { RecordedStep } from '../compare/evidence.js';
import { toolsCalledBy } from '../definitions/tool-changes.js';
import { type Destination, maySend, onlyReads } from '../policy/permission.js';
import type { Policy } from '../policy/policy.js';
import { withoutFolders } from '../replay/carrier.js';
import { sampleOfStep } from '../saved-tests/propose/sample.js';
import { inputSecrets } from '../saved-tests/secrets/test-secrets.js';
import type { SavedTest } from '../saved-tests/types.js';
import { outputSecrets, type SecretsHost, unnamedSecrets } from '../secrets/find-secrets.js';
import { SecretSet } from '../secrets/secret-set.js';
import { HIDDEN } from '../servers/redact.js';
import type { Tool } from '../types.js';
import type { Script } from './play.js';
import { type Compared, type Setting, Take, type Version } from './take.js';
import { POLICY_PATH } from '../product.js';

export interface Side extends Version {
  server: Destination & { tools: Tool[] };
}

export interface Comparing extends Pick<Setting, 'rulesOf' | 'signal'> {
  base: Side;
  candidate: Side;
  scripts: Script[];
  /** All of the project's, for those that a test runs. */
  tests: SavedTest[];
  policy: Policy;
  projectUri?: string;
  secrets?: SecretsHost;
  onProgress(done: number, total: number): void;
}

export interface VersionReport {
  /** All that were looked at. `unknown` of them have no verdict. */
  calls: number;
  unknown: number;
  /** `count` is of calls. */
  differences: { tool: string; path: string; count: number; example: { input: JsonObject; diff: string } }[];
  /** Why there is no verdict. */
  unsettled: { tool: string; count: number; reason: string }[];
  /** The tools of both versions that nothing calls. */
  uncalled: string[];
}

const PROCESSES_AT_ONCE = 3;

/** A resource or a prompt goes by its own name. */
function nameOf({ call, body }: RecordedStep): string {
  const read = readOf(call);
  if (!read) return call.toolName;
  const { uri, name } = parseArguments(body.input);
  return read === READ_RESOURCE ? `resource ${String(uri)}` : `prompt ${String(name)}`;
}

/** A `readOnly` entry of the candidate holds for the base too. Being scratch does not carry over. */
function refusalOf({ base, candidate, policy }: Comparing, tool: Tool, input?: JsonObject): string | undefined {
  if (tool === READ_RESOURCE || tool === GET_PROMPT) return undefined;
  if (input && stringifyJson(input).includes(HIDDEN)) return 'Its input held a secret, which was not kept.';
  const sides = Object.entries({ candidate, base });
  const [lacking] = sides.find(([, { server }]) => !server.tools.some(({ name }) => name === tool.name)) ?? [];
  if (lacking) return `The ${lacking} has no such tool.`;
  const call = { tool: tool.name, input };
  const isAllowed = ({ server }: Side): boolean =>
    maySend(policy, 'automatic', { ...call, server }) ||
    onlyReads(policy, { ...call, server: { ...server, name: candidate.server.name } });
  const [role, side] = sides.find(([, it]) => !isAllowed(it)) ?? [];
  if (!side) return undefined;
  const entry = stringifyJson({ scratch: { [side.server.name]: {} } });
  const lift = side.server.canBeScratch ? ` If it is, add ${entry} to ${POLICY_PATH}.` : '';
  return `It may write, and the ${role} is not scratch, so it was not sent.${lift}`;
}

/** Scripts that write get a process each. The others share one, and send a recorded call only once. */
function takesOf(comparing: Comparing): [Script[], Pick<SavedTest['test'], 'fixture' | 'roots'>][] {
  const { base, candidate, policy, tests } = comparing;
  const mayWrite = (tool: string): boolean =>
    !refusalOf(comparing, { name: tool }) &&
    [base, candidate].some(
      ({ server }) => !onlyReads(policy, { server: { ...server, name: candidate.server.name }, tool }),
    );
  const toolsOf = (script: Script): string[] =>
    Array.isArray(script)
      ? script.map(({ call }) => call.toolName)
      : toolsCalledBy(script, tests).map(({ tool }) => tool);
  const seen = new Set<string>();
  const isNew = (steps: RecordedStep[]): boolean =>
    seen.size < seen.add(stringifyJson(steps.map(({ call, body }) => [call.toolName, body.input]))).size;
  const keyOf = (script: Script): unknown =>
    toolsOf(script).some(mayWrite)
      ? script
      : stringifyJson(Array.isArray(script) ? [null, null] : [script.test.fixture, script.test.roots]);
  const scripts = comparing.scripts.flatMap((script): Script[] => {
    if (!Array.isArray(script)) return [script];
    return keyOf(script) !== script ? [script.filter((step) => isNew([step]))] : isNew(script) ? [script] : [];
  });
  return groupBy(scripts, keyOf).map(([, shared]) => [
    shared,
    !shared[0] || Array.isArray(shared[0]) ? {} : shared[0].test,
  ]);
}

/** One name for all the items of a list, and all the lines of a text. */
const pathOf = (difference: Difference): string =>
  placeLabel({ ...difference, line: undefined }).replace(/\[\d+\]/g, '[*]');

async function reportOn(compared: Compared[], given: string[], comparing: Comparing): Promise<VersionReport> {
  const { candidate, projectUri, secrets: host } = comparing;
  const changed = compared.flatMap((it) => ('step' in it && it.comparison.change === 'changed' ? it : []));
  const gaps = compared.flatMap((it) => {
    if (!('step' in it)) return it;
    return it.comparison.change === 'unknown' ? { tool: nameOf(it.step), reason: it.comparison.reason ?? '' } : [];
  });
  const found = changed.flatMap(({ step, comparison: { differences } }) => {
    const real = differences.filter(({ doubt }) => !doubt);
    // An error has nothing in common with an answer, so only its text is worth showing.
    const hasStatus = real.some(({ part }) => part === 'status');
    const shown = real.filter((it) => !hasStatus || it.part === 'status' || it.part === 'error' || it.isText);
    return (hasStatus ? shown.slice(0, 2) : shown).map((difference) => ({
      step,
      difference,
      tool: nameOf(step),
      path: pathOf(difference),
    }));
  });
  // The report may be published, and a secret must go before a long value is cut.
  const samples = changed.map(({ step }) => ({
    ...sampleOfStep(step),
    tool: candidate.server.tools.find(({ name }) => name === step.call.toolName),
  }));
  const sides = found.map(({ difference: { path, before, after } }) =>
    [before, after].map((side) => ({
      [/\w*$/.exec(path)?.[0] ?? '']: jsonInText(side ?? '') ?? side?.replace(/^"|"$/g, ''),
    })),
  );
  const secrets = new SecretSet([
    ...given,
    ...samples.flatMap(({ input, tool }) => inputSecrets(input, [], tool)),
    ...(await unnamedSecrets([samples.map(({ input }) => input), gaps], host)),
    ...(await outputSecrets([samples.map(({ output }) => output), sides], host)),
  ]);
  const safe = <T>(value: T): T => withoutFolders(secrets.hide(value), projectUri);
  const diffOf = (difference: Difference): string => {
    const { before, after } = safe({ before: difference.before, after: difference.after });
    const isWhole = before === difference.before && after === difference.after;
    return secrets.hideText(
      describeDifference({ ...difference, before, after, marks: isWhole ? difference.marks : undefined }),
    );
  };
  const called = new Set(compared.map((it) => ('step' in it ? it.step.call.toolName : it.tool)));
  const inBase = new Set(comparing.base.server.tools.map(({ name }) => name));
  return {
    calls: compared.length,
    unknown: gaps.length,
    differences: groupBy(found, ({ tool, path }) => `${tool}\n${path}`).map(([, group]) => {
      const { step, difference, tool, path } = group[0] as (typeof found)[number];
      const example = { input: safe(parseArguments(step.body.input)), diff: diffOf(difference) };
      return { ...safe({ tool, path }), count: new Set(group.map((it) => it.step)).size, example };
    }),
    unsettled: groupBy(gaps, ({ tool, reason }) => `${tool}\n${reason}`).map(([, group]) => {
      const { tool = '', reason = '' } = group[0] ?? {};
      return { tool: safe(tool), count: group.length, reason: oneLine(safe(reason), 400) };
    }),
    uncalled: safe(
      candidate.server.tools.map(({ name }) => name).filter((name) => inBase.has(name) && !called.has(name)),
    ),
  };
}

/** Plays each script on the base twice, so that noise cancels, and on the candidate. Further runs confirm a difference. */
export async function compareVersions(comparing: Comparing): Promise<VersionReport> {
  const { base, candidate, onProgress } = comparing;
  const setting: Setting = {
    ...comparing,
    tools: [...base.server.tools, ...candidate.server.tools],
    refusalOf: (tool, input) => refusalOf(comparing, tool, input),
    secrets: [],
  };
  const takes = takesOf(comparing);
  const results = new Map<unknown, Compared[]>();
  await new Lanes(base.isShared || candidate.isShared ? 1 : PROCESSES_AT_ONCE).each(takes, async (take) => {
    const compared = await new Take(...take, setting).compare();
    onProgress(results.set(take, compared).size, takes.length);
    return compared.every((it) => 'step' in it || it.isRefused);
  });
  return reportOn(
    takes.flatMap((take) => results.get(take) ?? []),
    setting.secrets.flatMap((set) => [...set]),
    comparing,
  );
}
