import { estimateTokenCount } from 'tokenx';
import { type Output, readBlock, repeatsStructured } from './content.js';
import { stringifyJson } from '../../util/json/json.js';

export type CountTokens = (text: string) => number;

const SAMPLE = 1000;
const SAMPLES = 4;

/** Long text is extrapolated from evenly spread samples: the estimator needs 0.4 s per megabyte. */
export function estimateTokens(text: string): number {
  if (text.length <= SAMPLE * SAMPLES) return estimateTokenCount(text);
  const stride = (text.length - SAMPLE) / (SAMPLES - 1);
  let tokens = 0;
  for (let index = 0; index < SAMPLES; index++) {
    tokens += estimateTokenCount(text.slice(index * stride, index * stride + SAMPLE));
  }
  return Math.round((tokens * text.length) / (SAMPLE * SAMPLES));
}

/** The tokens in a call's input and in the text of its result. Binary blocks are left out. */
export function callTokens(input: string, { output, structuredContent, error }: Output, count: CountTokens): number {
  const texts = output.map(readBlock).flatMap((block) => (block.kind === 'text' ? [block.text] : []));
  const structured = structuredContent === undefined ? undefined : stringifyJson(structuredContent);
  // Most servers repeat structured content as text, and a model gets only one of the two.
  const isRepeat = (block: unknown): boolean => repeatsStructured([block], structured);
  if (structured !== undefined && !output.some(isRepeat)) texts.push(structured);
  if (!texts.length && error?.code !== undefined) texts.push(error.message);
  return [input, ...texts].reduce((sum, text) => sum + count(text), 0);
}
