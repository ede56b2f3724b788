import { html, nothing, type TemplateResult } from 'lit';
import type { Expectation, Step, Test } from '../../model/saved-tests/types.js';
import { formatDuration, head } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';

const INLINE_LENGTH = 80;
const SHOWN_LENGTH = 20_000;

/** A long one scrolls, so the keyboard must reach it. */
function valueView(value: unknown): TemplateResult {
  const json = stringifyJson(value);
  if (json.length <= INLINE_LENGTH) return html`<code>${json}</code>`;
  const text = typeof value === 'string' ? value : stringifyJson(value, 2);
  return html`<pre tabindex="0">${head(text, SHOWN_LENGTH)}${text.length > SHOWN_LENGTH ? '…' : ''}</pre>`;
}

function claimsOf(expect: Expectation): unknown[] {
  const { isError, like, text, at, unordered, tolerance, schema, equals, contains, matches, structured, maxMs } =
    expect;
  const claims: [words: unknown, value: unknown][] = [
    [typeof like === 'string' ? 'The text is like' : 'The data is like', like],
    ...Object.entries(at ?? {}).map(([path, value]): [unknown, unknown] => [html`<code>${path}</code> is`, value]),
    ['The text is like', text],
    ['Any order passes at', unordered],
    ['The relative error may be', tolerance],
    ['The data satisfies the schema', schema],
    ['The text is', equals],
    ['The text contains', contains],
    ['The text matches the pattern', matches],
    ['The structured content includes', structured],
  ];
  return [
    isError ? 'It gives an error' : 'It gives no error',
    ...claims.flatMap(([words, value]) => (value === undefined ? [] : [html`${words} ${valueView(value)}`])),
    ...(maxMs ? [`It answers within ${formatDuration(maxMs)}`] : []),
  ];
}

function stepView(step: Step): TemplateResult {
  if ('run_test' in step) return html`<li>Runs the test <b>${step.run_test}</b></li>`;
  const { as, answers = [], expect = {} } = step;
  const [verb, name] =
    'tool' in step
      ? ['Calls', step.tool]
      : 'prompt' in step
        ? ['Gets the prompt', step.prompt]
        : ['Reads', step.resource];
  const input = ('input' in step && step.input) || {};
  return html`<li>
    ${verb} <b>${name}</b>${as ? html`, as <code>${as}</code>` : nothing}
    ${Object.keys(input).length ? html`with ${valueView(input)}` : nothing}
    <ul>
      ${answers.map((answer) => html`<li class="muted">A question is answered with ${valueView(answer)}</li>`)}
      ${claimsOf(expect).map((claim) => html`<li>${claim}</li>`)}
    </ul>
  </li>`;
}

/** What a test does and expects, in words. */
export function assertionsView({ server, roots, fixture, timeoutMs, steps, cleanup }: Test): TemplateResult {
  const facts = [
    server && `Server: ${server}`,
    roots && `Roots: ${roots.join(', ') || 'none'}`,
    fixture && `Fixture: ${fixture}`,
    timeoutMs && `Time limit: ${formatDuration(timeoutMs)}`,
  ];
  return html`<p class="muted">${facts.filter(Boolean).join(' · ')}</p>
    <ol>
      ${steps.map(stepView)}
    </ol>
    ${
      cleanup?.length
        ? html`<p class="muted">Then, however that ended:</p>
            <ol>
              ${cleanup.map(stepView)}
            </ol>`
        : nothing
    }`;
}
