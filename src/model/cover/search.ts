import { oneLine } from '../../util/format.js';
import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import { parseArguments } from '../../util/json/syntax.js';
import type { RecordedStep } from '../compare/evidence.js';
import { withoutFolders } from '../replay/carrier.js';
import { occurrences } from '../saved-tests/propose/leaves.js';
import type { Tool } from '../types.js';
import { type Choices, Drafter, type Slot } from './drafter.js';
import { Faults } from './faults.js';
import { RUN_FOLDER } from './known-values.js';
import { creates, stemsOf } from './names.js';
import { type Answered, type Bench, Trial } from './trial.js';
import type { Supplies } from './values.js';
import { variationsOf } from './variations.js';

/** A call with the calls before it. */
export interface Scenario {
  setup: RecordedStep[];
  step: RecordedStep;
}

/** What one round of a search may draw on. */
export interface Leads {
  supplies: Supplies;
  /** This tool's calls in records and logs. */
  seeds: Scenario[];
  /** Writes that have succeeded, and may leave the state that this tool needs. */
  writes: Scenario[];
  maySend(input: JsonObject): boolean;
}

const MOST_TRIES = 30;
const MOST_SEEDS = 3;
const MOST_CONTEXTS = 4;
/** A failure that took this long was the server's own timeout, and costs half of the tries. */
const SLOW_MS = 4900;
/** The choice of which write comes first. */
const CONTEXT = 'context';

/** How far from the last draft another one is: less if the error points to the place that it changes. */
function distanceTo({ key, value, isOptional, variant }: Slot, error: string): number {
  const mentions = (text: string): boolean => text.length > 1 && !occurrences(error, text.toLowerCase()).next().done;
  if (mentions(key) || (typeof value === 'string' && mentions(value.replace(RUN_FOLDER, '')))) return 1;
  if (stemsOf(key).some((stem) => stem.length > 3 && error.includes(stem))) return 2;
  return variant ? 3 : isOptional ? 6 : 4;
}

/** Looks for an input on which one tool succeeds, and for its faults on the way. */
export class Search {
  readonly faults: Faults;
  reached?: Scenario;
  /** Drafts that failed came before that call, and may have left a trace in its answer. */
  followedFailures = false;
  /** Why it has not been reached. */
  obstacle = 'The policy allows none of its drafts.';
  private wasProbed = false;
  private lastRun = Promise.resolve();
  /** How each draft failed, so that a later round sends only new ones. */
  private readonly tried = new Map<string, Answered | undefined>();

  constructor(
    readonly tool: Tool,
    private readonly bench: Bench,
  ) {
    this.faults = new Faults(tool, bench);
  }

  /**
   * Starts when its run of an earlier round has ended.
   * @param isSampled Its answer will be expected by a test, whose setup should be short.
   * @param onProbing From then on it only looks for faults, and reads no more leads.
   */
  run(leads: Leads, isSampled: boolean, onProbing: () => void): Promise<void> {
    const start = (): Promise<void> => this.findAndProbe(leads, isSampled, onProbing);
    return (this.lastRun = this.lastRun.then(start, start));
  }

  private async findAndProbe(leads: Leads, isSampled: boolean, onProbing: () => void): Promise<void> {
    const trial = new Trial(this.bench);
    const drafter = new Drafter(this.tool, leads.supplies);
    try {
      for (const { setup, step } of leads.seeds.slice(0, MOST_SEEDS)) {
        const input = parseArguments(step.body.input);
        if (!this.reached && leads.maySend(input)) await this.attempt(trial, input, setup, isSampled, step);
      }
      const choices = (this.reached ? undefined : await this.explore(trial, drafter, leads, isSampled)) ?? new Map();
      if (this.wasProbed && !this.reached) return;
      const { input, needs } = drafter.build(choices);
      const variations = [{ input }, ...variationsOf(this.tool, drafter, choices)].slice(
        this.tried.has(keyOf(input, needs)) ? 1 : 0,
      );
      onProbing();
      await this.faults.probe(
        trial,
        variations.filter((it) => leads.maySend(it.input)),
        trial.history.length ? [] : needs,
      );
      this.wasProbed = true;
    } finally {
      await trial.close();
    }
  }

  /** Best first: an error of a new kind is progress, so its neighbours come next. Gives the choices that succeeded. */
  private async explore(
    trial: Trial,
    drafter: Drafter,
    leads: Leads,
    isSampled: boolean,
  ): Promise<Choices | undefined> {
    const contexts = this.contextsAmong(leads.writes);
    const queue = [{ choices: new Map() as Choices, cost: 0 }];
    const [errors, visited] = [new Set<string>(), new Set<string>()];
    for (let tries = 0; tries < MOST_TRIES && queue.length && !this.faults.isEnough;) {
      const { choices, cost } = queue.sort((a, b) => a.cost - b.cost).shift() as (typeof queue)[number];
      const { input, needs: own, slots } = drafter.build(choices);
      const context = contexts[(choices.get(CONTEXT) ?? 0) - 1];
      const needs = [...new Set([...(context ? [...context.setup, context.step] : []), ...own])];
      if (visited.size === visited.add(keyOf(input, needs)).size) continue;
      const answered = leads.maySend(input) ? await this.attempt(trial, input, needs, isSampled) : undefined;
      if (this.reached) return choices;
      tries += (answered?.step.call.durationMs ?? 0) < SLOW_MS ? 1 : MOST_TRIES / 2;
      const error = (answered?.error ?? answered?.doubt ?? '').toLowerCase();
      const from = errors.size < errors.add(kindOf(error, slots)).size ? -errors.size : cost;
      const step = (path: string, size: number, distance: number): void => {
        const next = (choices.get(path) ?? 0) + 1;
        if (next < size) queue.push({ choices: new Map([...choices, [path, next]]), cost: from + distance });
      };
      for (const slot of slots) step(slot.path, slot.size, distanceTo(slot, error));
      const named = contexts.findIndex((it) => error.includes(it.step.call.toolName.toLowerCase()));
      if (named >= 0) queue.push({ choices: new Map([...choices, [CONTEXT, named + 1]]), cost: from });
      step(CONTEXT, Math.min(contexts.length, MOST_CONTEXTS) + 1, 2);
    }
    return undefined;
  }

  /** Those that its description names come first, then those about the same thing, then those that create. */
  private contextsAmong(writes: Scenario[]): Scenario[] {
    const { name, description } = this.tool;
    const scoreOf = ({ step: { call } }: Scenario): number =>
      4 * Number(String(description).includes(call.toolName)) +
      2 * stemsOf(call.toolName).filter((stem) => stemsOf(name).includes(stem)).length +
      Number(creates(call.toolName));
    return writes.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  }

  private async attempt(
    trial: Trial,
    input: JsonObject,
    needs: RecordedStep[],
    isSampled: boolean,
    seed?: RecordedStep,
  ): Promise<Answered | undefined> {
    const send = (): ReturnType<Trial['send']> => trial.send(this.tool.name, input, needs, seed?.body.replies);
    const [key, isFirst] = [keyOf(input, needs), !this.tried.size];
    const known = this.tried.get(key);
    if (known) return known;
    this.tried.set(key, undefined);
    const answered = await send();
    // What the user sent is believed, since a log reader may well answer with "error".
    if (typeof answered === 'string' || answered.error || (answered.doubt && !seed)) {
      const said =
        typeof answered === 'string'
          ? answered
          : `${answered.error ? 'It only gave errors' : 'Its answers read like errors'}, such as: ${oneLine(answered.error ?? answered.doubt ?? '', 200)}`;
      if (isFirst) this.obstacle = withoutFolders(said);
      if (typeof answered === 'string') return undefined;
      this.tried.set(key, answered);
      await this.faults.note(answered, input, needs, trial);
      return answered;
    }
    const scenarioOf = ({ step }: Answered): Scenario => ({ setup: trial.history.slice(0, -1), step });
    this.reached = scenarioOf(answered);
    this.followedFailures = !isFirst;

    if (!isSampled || this.reached.setup.length <= needs.length) return answered;
    // Other drafts' calls came first, and it may do without them.
    await trial.close();
    const again = await send();
    if (typeof again === 'string' || again.error || (again.doubt && !answered.doubt)) return answered;
    this.reached = scenarioOf(again);
    this.followedFailures = false;
    return answered;
  }
}

const keyOf = (input: JsonObject, needs: RecordedStep[]): string =>
  stringifyJson([input, needs.map(({ call }) => call.toolName)]);

/** An error without the values that it quotes. */
const kindOf = (error: string, slots: Slot[]): string =>
  slots
    .reduce(
      (text, { value }) =>
        typeof value === 'string' && value ? text.replaceAll(value.replace(RUN_FOLDER, '').toLowerCase(), '') : text,
      error,
    )
    .replace(/\S*[\d/\\]\S*/g, '')
    .slice(0, 80);
