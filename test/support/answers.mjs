import { checkRerun } from '../../src/model/compare/controls.ts';
import { Survey } from '../../src/model/compare/survey.ts';
import { finishNow } from '../../src/util/work.ts';

export const THEN = Date.parse('2026-03-01T10:00:00.400Z');
export const NOW = Date.parse('2026-03-02T15:30:07.250Z');
export const iso = (time) => new Date(time).toISOString();

export const text = (...texts) => ({ content: texts.map((words) => ({ type: 'text', text: words })) });
export const json = (data) => text(JSON.stringify(data));
export const structured = (data, copy = data) => ({ ...text(JSON.stringify(copy, null, 2)), structuredContent: data });

export const answer = (result, startedAt, call, error) => ({
  call: { status: 'completed', startedAt, durationMs: 20, ...call },
  body: {
    input: '{}',
    result: typeof result === 'string' ? result : JSON.stringify(result),
    error: JSON.stringify(error),
  },
  run: { startedAt: startedAt - 300 },
});

/** Numbers from 0 to 1 that depend only on the seed. */
export function seeded(seed) {
  const random = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    const mixed = Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d);
    return (Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 0) / 2 ** 32;
  };
  const pick = (items) => items[Math.floor(random() * items.length)];
  const word = (length, alphabet = '0123456789abcdef') => Array.from({ length }, () => pick(alphabet)).join('');
  const shuffled = (items) =>
    items
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return { random, pick, word, shuffled, uuid: () => [8, 4, 4, 4, 12].map((length) => word(length)).join('-') };
}

export const observed = (rated, other) => finishNow(Survey.of(rated, other)).observation;

/**
 * Rates what `serve(time)` gives, takes its control runs, and a day later judges a rerun of `edited`. Each further run is
 * made over a second after the one before. `sent` counts those.
 */
export async function verdict(serve, edited = serve, { controls = true, rules = [], facts, evidence, at = NOW } = {}) {
  const rated = answer(serve(THEN), THEN);
  const runs = [4000, 5100].map((later) => observed(rated, answer(serve(THEN + later), THEN + later)));
  let sent = 0;
  const run = (time = at + ++sent * 1100) => answer(edited(time), time);
  const { judgement } = await checkRerun(rated, run(at), {
    against: 'rated',
    evidence: { mayNeedSetup: false, controls: controls ? [{ runs }] : [], ...evidence },
    rules,
    facts: async () => ({ isRatedCode: edited === serve, isReadOnly: true, ...facts }),
    repeat: async () => run(),
  });
  return { ...judgement, sent };
}
