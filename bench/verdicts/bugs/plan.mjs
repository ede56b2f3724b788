// Chooses a call's bugs. The same seed gives the same kinds and positions.
import { createHash } from 'node:crypto';
import { keyOf } from './answer.mjs';
import { idForm } from './evidence.mjs';

const KIND_OF_FORM = {
  number: 'changed number',
  word: 'changed word',
  boolean: 'changed word',
  time: 'changed time',
  id: 'new id',
};
const BREAKS = 3;
/** A short answer runs out of bugs before this many draws for each. */
const DRAWS = 20;

function partOf([top, key, , field]) {
  if (top === 'error') return key === 'message' ? 'text' : undefined;
  if (key === 'structuredContent') return 'structured content';
  return key === 'content' && field === 'text' ? 'text' : undefined;
}

/** Every place for every kind of bug. `value` is what stands there, by which its copy in the other part is found. */
function* sitesIn(evidence) {
  const tokens = evidence.tokens.filter(({ form }) => form !== 'other');
  const noisy = tokens.map((token) => evidence.isNoisy(token));
  const noisyValues = tokens.filter((_, at) => noisy[at]);
  const ids = tokens.filter(({ form }) => form === 'id');
  for (const [at, { path, index, form, text: value }] of tokens.entries()) {
    if (form === 'folder') continue;
    const site = { path, index, value, isBesideNoise: Boolean(noisy[at - 1] || noisy[at] || noisy[at + 1]) };
    yield { ...site, kind: KIND_OF_FORM[form] };
    if (form !== 'word') yield { ...site, kind: 'null' };
    const other = form === 'id' && ids.find(({ text }) => text !== value && idForm(text) === idForm(value));
    if (other) yield { ...site, kind: 'id from elsewhere', from: { path: other.path, index: other.index } };
  }
  for (const { path, type, source, text, items = [] } of evidence.values) {
    const inside = noisyValues.filter((token) => keyOf(token.path.slice(0, path.length)) === keyOf(path));
    const isBesideNoise = inside.length > 0;
    const isTextBlock = path.length === 4 && partOf(path) === 'text';
    const sites = (kinds, index, value, rest) => kinds.map((kind) => ({ kind, path, index, value, ...rest }));
    if (isTextBlock) for (let n = 0; n < BREAKS; n++) yield* sites(['broken text'], n, n, { isBesideNoise });
    else if (type === 'string') yield* sites(['null'], undefined, source, { isBesideNoise });
    for (const [at, { step, source: item }] of items.entries()) {
      const kinds = ['dropped item', 'added item', ...(items[at + 1] ? ['swapped items'] : [])];
      yield* sites(kinds, step, JSON.stringify(JSON.parse(item)), { isBesideNoise });
    }
    const lines = text?.includes('\n') ? text.split('\n') : [];
    const noisyLines = inside.map(({ start }) => text?.slice(0, start).split('\n').length - 1);
    for (const [at, line] of lines.entries()) {
      if (!line.trim()) continue;
      const isLast = !lines.slice(at + 1).some((later) => later.trim());
      const kinds = ['dropped line', 'added line', ...(isLast ? [] : ['swapped lines'])];
      yield* sites(kinds, at, line, { isBesideNoise: noisyLines.some((noisyLine) => Math.abs(noisyLine - at) <= 1) });
    }
  }
}

/** The site that holds the same thing in the answer's other part: the nth of its value there, as this is here. */
function copyOf(site, sites) {
  const alike = sites.filter(({ kind, value }) => kind === site.kind && value === site.value);
  const isHere = ({ path }) => partOf(path) === partOf(site.path);
  return alike.filter((other) => !isHere(other))[alike.filter(isHere).indexOf(site)];
}

/** Gives up to `count` bugs that count, and the reason for each that was drawn and left out. */
export function planBugs(evidence, count, seed) {
  const sites = [...sitesIn(evidence)].filter(({ path }) => partOf(path));
  const kinds = [...new Set(sites.map(({ kind }) => kind))].sort();
  // Each choice has a hash of its own, so that one that falls otherwise does not shift the rest.
  const pick = (list, ...choice) =>
    list[
      createHash('sha256')
        .update([seed, ...choice].join())
        .digest()
        .readUInt32BE() % list.length
    ];
  const firstKind = kinds.indexOf(pick(kinds));
  const drawn = new Set();
  const [bugs, leftOut] = [[], []];
  for (let draw = 0; bugs.length < count && draw < count * DRAWS; draw++) {
    const kind = kinds[(firstKind + draw) % kinds.length];
    const ofKind = sites.filter((site) => site.kind === kind);
    const besideNoise = ofKind.filter((site) => site.isBesideNoise);
    const site = pick(besideNoise.length ? pick([ofKind, besideNoise], draw, 'pool') : ofKind, draw, 'site');
    const copy = pick([true, false], draw, 'both') && copyOf(site, sites);
    const chosen = copy ? [site, copy] : [site];
    const places = chosen.map(({ path, index, from }) => ({ path, index, from }));
    const bug = { kind, places, part: copy ? 'both' : partOf(site.path), isBesideNoise: site.isBesideNoise };
    const bugged = evidence.answerWith(bug);
    if (drawn.has(bugged)) continue;
    drawn.add(bugged);
    const reason = evidence.leftOutBecause(bug);
    if (reason) leftOut.push(reason);
    else bugs.push(bug);
  }
  return { bugs, leftOut };
}
