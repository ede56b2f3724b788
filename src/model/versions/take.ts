import { checkRerun, observe, pauseAfter } from '../compare/controls.js';
import { type Comparison, isOther } from '../compare/difference.js';
import type { RecordedStep } from '../compare/evidence.js';
import { observationOf } from '../compare/survey.js';
import type { Connect } from '../saved-tests/session.js';
import type { Test } from '../saved-tests/types.js';
import { type Gap, isGap, play, type Script, type Stage } from './play.js';

type Played = (RecordedStep | Gap)[][];

export interface Version {
  connect: Connect;
  /** Its runs all go to one process, which we did not start. */
  isShared: boolean;
}

export interface Setting extends Omit<Stage, 'host'> {
  base: Version;
  candidate: Version;
  rulesOf(toolName: string): readonly string[];
}

/** One call, on both versions. */
export type Compared = Gap | { step: RecordedStep; comparison: Comparison };

/** The base is run this often more, before a difference is believed. */
const EXTRA_CONTROLS = 2;

/** Scripts that share a process, played on both versions as often as the judge needs. */
export class Take {
  private readonly runs = new Map<Version, { played: Played; endedAt: number }[]>();
  private rated: RecordedStep[][] = [];

  constructor(
    private readonly scripts: Script[],
    private readonly start: Pick<Test, 'fixture' | 'roots'>,
    private readonly setting: Setting,
  ) {}

  async compare(): Promise<Compared[]> {
    const { played, endedAt } = await this.playOn(this.setting.base, this.scripts);
    this.runs.set(this.setting.base, [{ played, endedAt }]);
    this.rated = played.map((script) => script.flatMap((it) => (isGap(it) ? [] : it)));
    const compared: Compared[] = played.flat().filter(isGap);
    for (const [script, steps] of this.rated.entries()) {
      for (const [index, step] of steps.entries()) {
        const answerOf = async (version: Version, run: number): Promise<RecordedStep> => {
          const answer = (await this.run(version, run))[script]?.[index] as RecordedStep | Gap;
          if (isGap(answer))
            throw new NoAnswer(
              `The ${version === this.setting.base ? 'base' : 'candidate'} gave no answer. ${answer.reason}`,
            );
          return answer;
        };
        try {
          const first = await this.judge(step, answerOf, 1);
          compared.push({
            step,
            comparison: isOther(first) ? await this.judge(step, answerOf, 1 + EXTRA_CONTROLS) : first,
          });
        } catch (error) {
          if (!(error instanceof NoAnswer)) throw error;
          compared.push({ tool: step.call.toolName, reason: error.message });
        }
      }
    }
    return compared;
  }

  private async judge(
    step: RecordedStep,
    answerOf: (version: Version, run: number) => Promise<RecordedStep>,
    controlRuns: number,
  ): Promise<Comparison> {
    const { base, candidate, signal, rulesOf } = this.setting;
    const answer = await answerOf(candidate, 0);
    const runs = [];
    for (let run = 1; run <= controlRuns; run++) runs.push(await observe(step, await answerOf(base, run), signal));
    const isShared = base.isShared || candidate.isShared;
    let confirming = 0;
    const { judgement } = await checkRerun(step, answer, {
      against: '',
      evidence: { updatedAt: 0, mayNeedSetup: false, controls: [{ runs, rerun: observationOf([], step) }] },
      rules: rulesOf(step.call.toolName),
      facts: async () => ({ isShared, hadState: !isShared }),
      repeat: () => answerOf(candidate, ++confirming),
      signal,
    });
    return judgement;
  }

  /** The runs of one version are over a second apart, so that what is made from the time differs. */
  private async run(version: Version, index: number): Promise<Played> {
    const runs = this.runs.get(version) ?? [];
    this.runs.set(version, runs);
    while (runs.length <= index) {
      await pauseAfter(runs.at(-1)?.endedAt ?? 0, this.setting.signal);
      runs.push(await this.playOn(version, this.rated));
    }
    return runs[index]?.played ?? [];
  }

  private async playOn({ connect }: Version, scripts: Script[]): Promise<{ played: Played; endedAt: number }> {
    const { host, close } = connect(this.start);
    try {
      const played: Played = [];
      for (const script of scripts) played.push(await play(script, { ...this.setting, host }));
      return { played, endedAt: Date.now() };
    } finally {
      await close();
    }
  }
}

class NoAnswer extends Error {}
