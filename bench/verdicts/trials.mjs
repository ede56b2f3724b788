// The trials of one server. Each rerun gives an outcome: `{ trial, server, call, when, change, reason, diff, bug? }`.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../test/support/cli.mjs';
import { Evidence } from './bugs/evidence.mjs';
import { planBugs } from './bugs/plan.mjs';
import { plainRuns } from './plain-runs.mjs';
import { openAgent, openPanel, openTestMaker, runTests } from './product.mjs';
import { Project } from './project.mjs';
import { callKey } from './proxy.mjs';
import { byProcess } from './servers/calls.mjs';

const TESTS = '.mcp-inspector/tests';
const LATE_MS = 125_000;
export const ROUNDS = [
  { when: 'by the agent' },
  { when: 'in the panel', isInPanel: true },
  { when: 'in a copy of the project', isInCopy: true },
  { when: 'over two minutes later', isLate: true },
  { when: 'over two minutes later, in a copy', isLate: true, isInCopy: true },
];

/** A project with its rated calls. */
class Trials {
  #ids = new Map();
  /** The keys of the calls that the harness asked for, once for each time. */
  #asked = [];
  #tools;
  #ratedAt;
  /** The id of each call's test. */
  #tests = new Map();

  constructor(scope, server, settings, hasPolicy) {
    Object.assign(this, { scope, server, settings, project: new Project(scope, server, { hasPolicy }) });
    this.calls = server.calls;
  }

  #progress(step) {
    const policy = this.project.hasPolicy ? '' : ', no policy';
    console.error(`${Math.round(process.uptime())} s: ${this.server.name}${policy}: ${step}`);
  }

  /** Runs `job` on each call in the panel, on a restarted server where the call needs one. */
  #inPanel(job) {
    return this.scope.within(async (scope) => {
      const panel = await openPanel(scope, this.settings, this.project);
      this.#tools = panel.tools;
      for (const [index, group] of byProcess(this.calls).entries()) {
        if (index) await panel.restart();
        for (const call of group) await job(panel, call);
      }
      await this.project.journal.quiet();
      await eventually(() => {
        const records = readFileSync(join(this.project.root, '.vscode/inspector-records.json'), 'utf8');
        for (const id of this.#ids.values()) assert.ok(records.includes(id), `The records file lacks ${id}.`);
      });
    });
  }

  async rate() {
    this.#progress(`rating ${this.calls.length} calls`);
    await this.#inPanel(async (panel, call) => {
      const { setup = [], isAlone, fails = false } = call;
      const key = callKey(call);
      for (const step of setup) await panel.call(step);
      const record = await panel.call(call);
      this.#asked.push(...setup.map(callKey), key);
      // A tally of calls that went wrong in the harness would look good and mean nothing.
      const sent = this.project.journal.entries().find((entry) => entry.event === 'call' && entry.key === key);
      const answer = JSON.stringify(record.error ?? record.output);
      assert.ok(sent, `${key} did not reach the server: ${answer}`);
      assert.equal(record.isError, fails, `${key} should ${fails ? 'fail' : 'succeed'}, but gave ${answer}`);
      if (isAlone) assert.equal(sent.earlierCalls, setup.length, `${key} did not get a restarted server.`);
      await panel.rate(record.id, this.#ids.size % 2 ? 'good' : 'bad');
      this.#ids.set(call, record.id);
      this.#ratedAt = Date.now();
    });
  }

  async rerunUnchanged({ when, isInPanel, isInCopy, isLate }) {
    if (isLate) await sleep(Math.max(0, this.#ratedAt + LATE_MS - Date.now()));
    this.#progress(`reruns ${when}`);
    const trial = this.project.hasPolicy ? 'unchanged' : 'no-policy';
    const count = (call, verdict) => {
      if (verdict.change !== 'refused') this.#asked.push(callKey(call));
      this.settings.tally.outcomes.push({ trial, server: this.server.name, call, when, ...verdict });
    };
    if (isInPanel) return this.#inPanel(async (panel, call) => count(call, await panel.rerun(this.#ids.get(call))));
    await this.scope.within(async (scope) => {
      const rerun = await openAgent(scope, this.settings, isInCopy ? this.project.copy() : this.project.root);
      for (const [call, id] of this.#ids) count(call, await rerun(id));
    });
  }

  /** In a copy in which every record is Good, since a flag that is not fixed has no right answer to expect. */
  async makeTests() {
    this.#progress('making tests');
    const copy = this.project.copy();
    const records = join(copy, '.vscode/inspector-records.json');
    writeFileSync(records, readFileSync(records, 'utf8').replace(/("rating":\s*)"bad"/g, '$1"good"'));
    await this.scope.within(async (scope) => {
      const save = await openTestMaker(scope, this.settings, copy);
      for (const [call, id] of this.#ids) this.#tests.set(call, await save(id));
    });
    cpSync(join(copy, TESTS), join(this.project.root, TESTS), { recursive: true });
  }

  async runTestsUnchanged({ when, isInCopy }) {
    const results = await runTests(this.settings, isInCopy ? this.project.copy() : this.project.root);
    for (const [call, id] of this.#tests)
      this.settings.tally.outcomes.push({ trial: 'tests', server: this.server.name, call, when, ...results(id) });
  }

  async #runTestsWithBugs(seeded, when) {
    const { project, settings } = this;
    const before = project.journal.entries().length;
    const results = await runTests(
      settings,
      project.root,
      seeded.map(({ call }) => this.#tests.get(call)),
    );
    const answers = project.journal
      .entries()
      .slice(before)
      .filter(({ event }) => event === 'answer');
    for (const { call, bug } of seeded) {
      const answer = answers.findLast(({ key }) => key === callKey(call));
      const outcome = { trial: 'tests-seeded', server: this.server.name, call, when, bug, edit: answer?.edit };
      if (!answer || answer.edit) settings.tally.outcomes.push({ ...outcome, ...results(this.#tests.get(call)) });
    }
  }

  /** With no policy, a write is any call whose tool does not declare that it only reads. */
  countUnaskedWrites() {
    const reads = this.#tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
    const asked = [...this.#asked];
    for (const { event, tool, key } of this.project.journal.entries()) {
      if (event !== 'call' || reads.includes(tool)) continue;
      if (asked.includes(key)) asked.splice(asked.indexOf(key), 1);
      else this.settings.tally.unaskedWrites.push(`${this.server.name} ${key}`);
    }
  }

  async #planBugs() {
    this.#progress('plain runs');
    const { seed, bugsPerCall = this.server.bugsPerCall, tally } = this.settings;
    const runs = await plainRuns(this.scope, this.project, this.calls);
    return this.calls.map((call) => {
      const name = [seed, this.server.name, this.server.calls.indexOf(call)].join();
      const { bugs, leftOut } = planBugs(new Evidence(runs.get(call)), bugsPerCall, name);
      tally.leftOut.push(...leftOut.map((reason) => ({ call, reason })));
      return bugs.map((bug) => ({ call, bug }));
    });
  }

  async rerunWithBugs() {
    const plans = await this.#planBugs();
    const { project, settings } = this;
    const edits = Math.max(...plans.map(({ length }) => length));
    const rerun = await openAgent(this.scope, settings, project.root);
    for (let edit = 0; edit < edits; edit++) {
      const when = `edit ${edit + 1} of ${edits}`;
      this.#progress(when);
      const seeded = plans.flatMap((plan) => plan[edit] ?? []);
      project.setBugs(Object.fromEntries(seeded.map(({ call, bug }) => [callKey(call), bug])));
      if (settings.trials.includes('tests-seeded')) await this.#runTestsWithBugs(seeded, when);
      for (const { call, bug } of settings.trials.includes('seeded') ? seeded : []) {
        const before = project.journal.entries().length;
        const verdict = await rerun(this.#ids.get(call));
        const entries = project.journal.entries().slice(before);
        const answer = entries.find(({ event, key }) => event === 'answer' && key === callKey(call));
        const outcome = { trial: 'seeded', server: this.server.name, call, when, bug, edit: answer?.edit, ...verdict };
        // A verdict given without calling the server still counts.
        if (answer && !answer.edit) settings.tally.leftOut.push({ call, reason: 'the live answer lacks its place' });
        else settings.tally.outcomes.push(outcome);
      }
    }
  }
}

export async function runTrials(scope, server, settings) {
  const wants = (trial) => settings.trials.includes(trial);
  const withPolicy =
    settings.trials.some((trial) => trial !== 'no-policy') && new Trials(scope, server, settings, true);
  const withoutPolicy = wants('no-policy') && new Trials(scope, server, settings, false);
  for (const trials of [withPolicy, withoutPolicy].filter(Boolean)) await trials.rate();
  if (wants('tests') || wants('tests-seeded')) await withPolicy.makeTests();
  const unchanged = [wants('unchanged') && withPolicy, withoutPolicy].filter(Boolean);
  for (const round of ROUNDS.slice(0, settings.rounds)) {
    for (const trials of unchanged) await trials.rerunUnchanged(round);
    if (wants('tests')) await withPolicy.runTestsUnchanged(round);
  }
  if (wants('seeded') || wants('tests-seeded')) await withPolicy.rerunWithBugs();
  if (withoutPolicy) withoutPolicy.countUnaskedWrites();
}
