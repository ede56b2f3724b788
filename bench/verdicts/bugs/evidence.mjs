// The rule for bugs that cannot be told from noise. It rests on the harness's own runs, never on the product.
import { keyOf, tokensIn, valuesIn } from './answer.mjs';
import { applyBug } from './apply.mjs';
import { idParts, instant } from './tokens.mjs';

const JITTER = 1e-9;
const MINUTE_MS = 60_000;
const SHORT_CALL_MS = 1000;

const isClose = (a, b) => Math.abs(a - b) <= JITTER * Math.abs(a);
const allEqual = (list) => new Set(list).size === 1;
export const idForm = (id) => `${idParts(id)[0]} ${id.length}`;

/** Which ids are the same id. A short hash is the same as its long form. */
function idPattern(tokens) {
  const ids = tokens.filter(({ form }) => form === 'id').map(({ text }) => idParts(text)[1].slice(0, 7));
  return ids.map((id) => ids.indexOf(id)).join();
}

function shuffledLists(runs) {
  const orders = new Map();
  for (const { answer } of runs) {
    for (const { path, items } of valuesIn(answer)) {
      if (items) orders.set(keyOf(path), [...(orders.get(keyOf(path)) ?? []), items.map(({ source }) => source)]);
    }
  }
  const isShuffled = (lists) => !allEqual(lists.map(String)) && allEqual(lists.map((list) => String(list.toSorted())));
  return new Set([...orders].filter(([, lists]) => isShuffled(lists)).map(([key]) => key));
}

/** What plain repeated runs of one call show. Each run is `{ answer, tokenize, durationMs }`. */
export class Evidence {
  #run;
  #shuffled;
  #tokensByRun;
  #longestMs;

  constructor(runs) {
    [this.#run] = runs;
    this.#shuffled = shuffledLists(runs);
    this.#longestMs = Math.max(SHORT_CALL_MS, ...runs.map(({ durationMs }) => durationMs));
    this.#tokensByRun = runs.map((run) => new Map(this.#tokensOf(run).map((token) => [token.key, token])));
    this.values = [...valuesIn(this.#run.answer, this.#shuffled)];
    this.tokens = this.#tokensOf(this.#run);
  }

  #tokensOf({ answer, tokenize }) {
    return tokensIn([...valuesIn(answer, this.#shuffled)], tokenize);
  }

  #seen({ key }) {
    return this.#tokensByRun.map((tokens) => tokens.get(key)?.text);
  }

  /** Whether the runs differ in this token, or might with other luck. */
  isNoisy(token) {
    return !allEqual(this.#seen(token)) || token.form === 'folder' || Boolean(token.unitMs);
  }

  #excuse(before, after) {
    if (before.form !== after.form) return undefined;
    const isTiming = before.unitMs && [before, after].every(({ text }) => text * before.unitMs <= this.#longestMs);
    if (isTiming) return "a duration stays within the call's";
    const seen = this.#seen(before);
    if (allEqual(seen) || ['other', 'folder'].includes(before.form)) return undefined;
    if (before.form === 'time') {
      const isNear = Math.abs(instant(before.text) - instant(after.text)) < MINUTE_MS;
      return isNear ? 'a varying time moves by less than a minute' : undefined;
    }
    if (before.form === 'id' && idForm(before.text) !== idForm(after.text)) return undefined;
    const isJitter = before.text.includes('.') && seen.every((text) => isClose(before.text, text));
    if (isJitter && !isClose(before.text, after.text)) return undefined;
    return 'a varying token keeps its form';
  }

  /** The first run's answer with a bug in it. */
  answerWith(bug) {
    const bugged = applyBug(this.#run.answer, bug, this.#run.tokenize);
    if (!bugged) throw new Error(`A bug has no place in the answer that it was made for: ${JSON.stringify(bug)}`);
    return bugged;
  }

  /** Why a bug is left out, or undefined if it counts. */
  leftOutBecause(bug) {
    const { answer, tokenize } = this.#run;
    const bugged = this.answerWith(bug);
    if (bugged === answer) return 'it changes nothing';
    const tokens = this.#tokensOf({ answer: bugged, tokenize });
    const keys = (list) => list.map(({ key }) => key).join();
    if (keys(tokens) !== keys(this.tokens) || idPattern(tokens) !== idPattern(this.tokens)) return undefined;
    const excuses = this.tokens.flatMap((token, at) =>
      token.text === tokens[at].text ? [] : [this.#excuse(token, tokens[at])],
    );
    if (!excuses.length) return 'it reorders a list whose order varies';
    return excuses.every(Boolean) ? excuses[0] : undefined;
  }
}
