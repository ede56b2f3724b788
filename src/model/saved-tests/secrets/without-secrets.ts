import { isObject, type JsonObject, stringifyJson } from '../../../util/json/json.js';
import { formatStep, type PathStep } from '../../../util/json/path.js';
import { replaceSpans, type Span } from '../../secrets/find-escaped.js';
import { scalarText, type SecretsHost } from '../../secrets/find-secrets.js';
import { wordsOfName } from '../../secrets/secret-names.js';
import { SecretSet } from '../../secrets/secret-set.js';
import { keyOf, leavesOf } from '../propose/leaves.js';
import { ENV, escapeReferences, splitReferences, VARIABLE_PREFIX } from '../references.js';
import type { CallStep, Stage, Step, Test } from '../types.js';
import { variablesOf, WHERE_TO_SET } from '../variables.js';
import { ExpectationOpener } from './open-expectation.js';
import { callsOf, isRequest } from '../steps.js';
import { type SecretHints, secretsOfTest } from './test-secrets.js';

export interface SafeTest {
  test: Test;
  /** What took the place of each secret, and what the user must set. None when the test held no secret. */
  notes: string[];
  /** For the texts that are saved with the test. */
  secrets: SecretSet;
}

export interface Scrubbing extends SecretHints {
  host?: SecretsHost;
  /** The texts that are saved with the test, such as its name. */
  others?: string[];
  /** The test that its file holds now. What the user wrote there stays, since nothing new reaches the file by it. */
  earlier?: Test;
}

/** Tells the values that one part of an earlier test held. */
function heldBy(earlier: Test | undefined, part: (call: CallStep) => unknown): (value: unknown) => boolean {
  const held = new Set([...leavesOf(earlier && callsOf(earlier).map(part))].map(({ value }) => scalarText(value)));
  return (value) => scalarText(value) !== undefined && held.has(scalarText(value));
}

/** Gives each secret of a test's inputs a variable. */
class InputRewriter {
  readonly notes: string[] = [];
  private readonly names = new Map<string, string>();

  /** @param taken The variables that the test reads already. */
  constructor(
    private readonly secrets: SecretSet,
    private readonly isKept: (value: unknown) => boolean,
    private readonly set: Record<string, string>,
    private readonly taken: Set<string>,
  ) {}

  rewrite(value: unknown, place: string, steps: PathStep[] = []): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.rewrite(item, place, [...steps, index]));
    const here = place + steps.map(formatStep).join('');
    if (isObject(value)) {
      if (Object.keys(value).some((key) => this.secrets.isInKey(key))) {
        throw new TypeError(`${here} has a secret as a key, where no variable can stand. Take it out`);
      }
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.rewrite(item, place, [...steps, key])]),
      );
    }
    if (this.isKept(value)) return value;
    const refer = (secret: string): string => `\${${ENV}${this.variableFor(secret, keyOf(steps), here)}}`;
    if (typeof value !== 'string') return this.secrets.isNumber(value) ? refer(String(value)) : value;
    const parts = splitReferences(value).map((part, index) => {
      if (index % 2) return part;
      // A "$" before a reference would escape it, so it goes with the secret.
      const spans = this.secrets.spansIn(part).map(([start, end], n, all): Span => {
        let from = start;
        while (from > (all[n - 1]?.[1] ?? 0) && part[from - 1] === '$') from--;
        return [from, end];
      });
      return replaceSpans(part, spans, refer, escapeReferences);
    });
    return parts.join('');
  }

  private variableFor(secret: string, key: string, place: string): string {
    const known = this.names.get(secret);
    if (known) return known;
    const holder = Object.keys(this.set).find((name) => this.set[name] === secret);
    const wanted = VARIABLE_PREFIX + (wordsOfName(key).join('_').toUpperCase() || 'SECRET');
    let name = holder ?? wanted;
    for (let n = 2; !holder && (this.taken.has(name) || this.set[name]); n++) name = `${wanted}_${n}`;
    this.names.set(secret, name);
    this.taken.add(name);
    const advice = holder ? 'That is set here; set it in CI too.' : `Set ${name} to that secret, ${WHERE_TO_SET}.`;
    this.notes.push(`${place} holds a secret, so the test has \${${ENV}${name}} in its place. ${advice}`);
    return name;
  }
}

/** A test as git may take it: a variable for each secret that it sends, a placeholder for each that it expects. */
export async function withoutSecrets(
  test: Test,
  { host, others = [], earlier, ...hints }: Scrubbing,
): Promise<SafeTest> {
  const found = await secretsOfTest(test, others, hints, host);
  if (!found.length) return { test, notes: [], secrets: new SecretSet([]) };
  const secrets = new SecretSet(found);
  const sent = heldBy(earlier, ({ input, answers }) => [input, answers]);
  const inputs = new InputRewriter(secrets, sent, (await host?.variables()) ?? {}, new Set(variablesOf(test)));
  const opener = new ExpectationOpener(
    secrets,
    heldBy(earlier, ({ expect }) => expect),
  );
  const opened: string[] = [];
  const rewrite = (step: Step, place: string): Step => {
    if (!isRequest(step)) return step;
    const safe = { ...step };
    if ('resource' in safe) safe.resource = inputs.rewrite(safe.resource, `${place}.resource`) as string;
    else if (safe.input) safe.input = inputs.rewrite(safe.input, `${place}.input`) as JsonObject;
    // Only their content is the user's. A password "accept" must leave the action alone.
    safe.answers &&= safe.answers.map((answer, index) =>
      'content' in answer
        ? { ...answer, content: inputs.rewrite(answer.content, `${place}.answers[${index}].content`) }
        : answer,
    );
    const expect = step.expect && opener.open(step.expect);
    const isSame = (key: string): boolean =>
      stringifyJson((expect as JsonObject)[key]) === stringifyJson((step.expect as JsonObject)[key]);
    if (expect && !Object.keys({ ...expect, ...step.expect }).every(isSame)) {
      safe.expect = expect;
      opened.push(`${place}.expect held a secret, so any value passes in its place.`);
    }
    return safe;
  };
  const stage = (key: Stage): Step[] => (test[key] ?? []).map((step, index) => rewrite(step, `${key}[${index}]`));
  const root = (test.roots ?? []).findIndex((it) => secrets.isInKey(it) && !earlier?.roots?.includes(it));
  if (root >= 0) throw new TypeError(`roots[${root}] holds a secret, and no variable can stand there. Take it out`);
  const safe = { ...test, steps: stage('steps'), ...(test.cleanup && { cleanup: stage('cleanup') }) };
  return { test: inputs.notes.length ? { version: 2, ...safe } : safe, notes: [...inputs.notes, ...opened], secrets };
}
