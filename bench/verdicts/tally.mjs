// Counts the outcomes against the targets.
import { callKey } from './proxy.mjs';

const LEAST_CALLS = 60;
const LEAST_BUGS = 500;
const MOST_UNKNOWN = 0.05;
const CHANGES = ['same', 'volatile', 'changed', 'unknown', 'refused', 'passed', 'failed'];
const LONGEST_TEXT = 700;

/** `right` lists the verdicts that are no miss. */
export const TRIALS = {
  unchanged: { title: 'No change', right: ['same', 'volatile'], target: '0 changed' },
  seeded: { title: 'Seeded bugs', right: ['changed'], target: '0 same or volatile' },
  tests: { title: 'Made tests, no change', right: ['passed'], target: '0 failed' },
  'tests-seeded': { title: 'Made tests, seeded bugs', right: ['failed'], target: '0 passed' },
  'no-policy': {
    title: 'No change, no policy',
    right: ['same', 'volatile', 'unknown', 'refused'],
    target: '0 changed',
  },
};

const count = (outcomes, change) => outcomes.filter((outcome) => outcome.change === change).length;
const share = (outcomes, change) => `${((100 * count(outcomes, change)) / (outcomes.length || 1)).toFixed(1)}%`;
const isMiss = ({ trial, change }) => !TRIALS[trial].right.includes(change);
const needsSetup = ({ call }) => Boolean(call.setup);
const table = (headings, rows) =>
  [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function countsOf(names) {
  const counts = [...new Set(names)].sort().map((name) => `${name}: ${names.filter((other) => other === name).length}`);
  return counts.join('; ') || 'none';
}

function describe(outcome) {
  const { trial, server, call, when, change, bug, edit, reason, diff } = outcome;
  const places = bug?.places.map(({ path, index }) => path.join('.') + (index === undefined ? '' : ` at ${index}`));
  const details = {
    bug: bug && `${bug.kind}, in ${places.join(' and ')}`,
    before: edit?.[0],
    after: edit?.[1],
    reason,
    diff,
  };
  const lines = Object.entries(details)
    .filter(([, text]) => text)
    .map(([name, text]) => `  ${name}: ${text.slice(0, LONGEST_TEXT).replaceAll('\n', '\n    ')}`);
  const setup = needsSetup(outcome) ? ', needs a setup' : '';
  return [`${change}: ${server} ${callKey(call)} (${TRIALS[trial].title}, ${when}${setup})`, ...lines].join('\n');
}

export class Tally {
  outcomes = [];
  /** `{ call, reason }` for each bug. */
  leftOut = [];
  unaskedWrites = [];

  #of(trial) {
    return this.outcomes.filter((outcome) => outcome.trial === trial);
  }

  /** `[target, figure, isMet]` for each. The size of the tally is a target only in a full run. */
  #targets({ trials, isFull }) {
    const targets = trials.flatMap((trial) => {
      const { title, target } = TRIALS[trial];
      const outcomes = this.#of(trial);
      const wrong = outcomes.filter((outcome) => isMiss(outcome) && outcome.change !== 'unknown').length;
      const writes = this.unaskedWrites.length;
      const isFewUnknown = count(outcomes, 'unknown') <= MOST_UNKNOWN * outcomes.length;
      const right = [
        `${title}: ${target}, and no error`,
        `${wrong} of ${outcomes.length}`,
        !wrong && outcomes.length > 0,
      ];
      if (trial.startsWith('tests')) return [right];
      return [
        right,
        trial === 'no-policy'
          ? [`${title}: no write sent unasked`, writes, !writes]
          : [`${title}: at most ${MOST_UNKNOWN * 100}% unknown`, share(outcomes, 'unknown'), isFewUnknown],
      ];
    });
    if (!isFull) return targets;
    const calls = [...new Set(this.#of('unchanged').map(({ call }) => call))];
    const writes = calls.filter((call) => call.writes || call.setup).length;
    const bugs = this.#of('seeded').length;
    return [
      [`At least ${LEAST_CALLS} calls`, calls.length, calls.length >= LEAST_CALLS],
      ['A third of them write or need a setup', writes, writes * 3 >= calls.length],
      [`At least ${LEAST_BUGS} bugs`, bugs, bugs >= LEAST_BUGS],
      ...targets,
    ];
  }

  #verdictTable(trials) {
    const row = (title, outcomes) => {
      const counts = CHANGES.map((change) => count(outcomes, change));
      return [title, outcomes.length, ...counts, counts.reduce((rest, n) => rest - n, outcomes.length)];
    };
    const rows = trials.map((trial) => row(TRIALS[trial].title, this.#of(trial)));
    return table(['Trial', 'Runs', ...CHANGES, 'error'], rows);
  }

  #serverTable(trials) {
    const servers = [...new Set(this.outcomes.map(({ server }) => server))].sort();
    const cell = (server, trial) => {
      const outcomes = this.#of(trial).filter((outcome) => outcome.server === server);
      return `${outcomes.filter(isMiss).length} of ${outcomes.length}`;
    };
    const rows = servers.map((server) => [server, ...trials.map((trial) => cell(server, trial))]);
    return table(['Misses, unknown included', ...trials.map((trial) => TRIALS[trial].title)], rows);
  }

  #notes() {
    const bugs = this.#of('seeded').map(({ bug }) => bug);
    const leftOut = this.leftOut.map(({ reason }) => reason);
    const unguided = this.#of('no-policy');
    return [
      bugs.length && `Bugs by kind. ${countsOf(bugs.map(({ kind }) => kind))}.`,
      bugs.length && `Bugs by part. ${countsOf(bugs.map(({ part }) => part))}.`,
      bugs.length && `Bugs on or beside noise: ${bugs.filter((bug) => bug.isBesideNoise).length}.`,
      bugs.length && `Bugs left out: ${leftOut.length} (${countsOf(leftOut)}).`,
      unguided.length &&
        `With no policy, ${share(unguided, 'unknown')} were unknown and ${share(unguided, 'refused')} were refused.`,
    ].filter(Boolean);
  }

  /** Each miss, and then the figures as Markdown. */
  report(settings) {
    const targets = this.#targets(settings);
    const sections = [
      ...this.outcomes.filter(isMiss).map(describe),
      ...this.unaskedWrites.map((call) => `sent unasked with no policy: ${call}`),
      this.#serverTable(settings.trials),
      this.#verdictTable(settings.trials),
      this.#notes().join('\n'),
      table(
        ['Target', 'Measured', 'Result'],
        targets.map(([target, figure, isMet]) => [target, figure, isMet ? 'met' : '**missed**']),
      ),
    ];
    return { text: sections.filter(Boolean).join('\n\n'), isMet: targets.every(([, , isMet]) => isMet) };
  }
}
