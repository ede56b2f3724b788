// A measure returns rows: { measure, figure, target, isMet }.

/** A measure whose runs differ by more than its margin takes this many times as many. */
export const NOISY = 3;

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** The results of running `job` this many times in a row. */
export async function repeat(times, job) {
  const results = [];
  for (let run = 0; run < times; run++) results.push(await job(run));
  return results;
}

/** The same for each subject, taking turns, so that a slow spell of the machine falls on all of them. */
export async function inTurns(times, subjects, job) {
  const results = subjects.map(() => []);
  await repeat(times, async (run) => {
    for (const [index, subject] of subjects.entries()) results[index].push(await job(subject, run));
  });
  return results;
}

const number = (value, digits) => value.toLocaleString('en', { maximumFractionDigits: digits });
export const count = (value) => number(value, 0);
export const ms = (value) => `${number(value, value < 1 ? 2 : value < 100 ? 1 : 0)} ms`;
export const kilobytes = (value) => `${count(value)} kB`;
export const megabytes = (value) => `${value.toFixed(1)} MB`;

/** Takes the samples of this package, then those of each peer. */
export function againstPeers(measure, samples, divisor) {
  const [ours, ...peers] = samples.map(median);
  const factor = Math.min(...peers) / ours;
  return {
    measure,
    figure: `${ms(ours)}, 1/${factor.toFixed(1)} of the faster peer`,
    peers: peers.map(ms),
    target: `at most 1/${divisor}`,
    isMet: factor >= divisor,
  };
}

export function againstBase(measure, samples, baseSamples, limit) {
  const [value, base] = [samples, baseSamples].map(median);
  return {
    measure,
    figure: `${(value / base).toFixed(2)} times: ${ms(value)} against ${ms(base)}`,
    target: `at most ${limit} times`,
    isMet: value <= base * limit,
  };
}

export function atMost(measure, value, limit, format) {
  return { measure, figure: format(value), target: `at most ${format(limit)}`, isMet: value <= limit };
}

/** Judged by the worst run, not the median. */
export function longestTask(measure, samples) {
  return atMost(measure, Math.max(...samples), 100, (value) => (value ? ms(value) : 'under 50 ms'));
}
