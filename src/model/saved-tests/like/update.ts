import type { PathStep } from '../../../util/json/path.js';
import { outputText } from '../../calls/content.js';
import { dataOf, valueAt } from '../../calls/data.js';
import { containerOf, type Sample } from '../propose/sample.js';
import { TemplateMaker } from '../propose/template-maker.js';
import type { Scope } from '../references.js';
import type { Expectation } from '../types.js';
import type { Matcher } from './fit.js';
import { TEXT } from './placeholders.js';
import { refit } from './template.js';

/** An expectation that today's output fits. What varies among the `controls` is left open. */
export type Rewrite = (controls: Sample[]) => Expectation;

export function rewriterOf(written: Expectation, sample: Sample, scope: Scope, matcher: Matcher): Rewrite {
  return (controls) => {
    const maker = new TemplateMaker(sample, controls);
    const [data, text] = [maker.data(), maker.text()];
    const refitted = (template: unknown, value: unknown, made: unknown, path: string): unknown => {
      const describe = (part: unknown, steps?: PathStep[]): unknown =>
        steps ? valueAt(made, steps) : maker.describe(String(part));
      return refit(template, value, { scope, matcher, describe }, path);
    };
    const refitText = (template: unknown): string =>
      refitted(template, outputText(sample.output), text, TEXT) as string;
    // A string would be read as the text, and null is no expectation.
    const value = containerOf(sample.output) ?? dataOf(sample.output) ?? '';
    const isText = [written.like, value].some((it) => typeof it === 'string');
    const like = isText ? refitText(written.like) : refitted(written.like, value, data ?? value, '$');
    return {
      ...written,
      ...(written.like !== undefined && { like }),
      ...(written.text !== undefined && { text: refitText(written.text) }),
      ...maker.freedoms(written),
    };
  };
}
