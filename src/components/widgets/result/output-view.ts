import { html, nothing, type TemplateResult } from 'lit';
import { repeatsStructured, structuredText } from '../../../model/calls/content.js';
import { JsonText } from '../../../util/json/text.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import type { CallError, RecordOutput } from '../../../model/types.js';
import { empty } from '../notices.js';
import { blocksView, caption } from './blocks.js';
import { smartTextView, textView, valueView } from './code.js';

function errorView({ code, message, data }: CallError): TemplateResult {
  return html`<div class="block fault">
    ${code === undefined ? nothing : caption(`JSON-RPC error ${code}`)} ${textView(message)}
    ${data === undefined ? nothing : valueView(data)}
  </div>`;
}

/** A result as its content blocks, its structured content and its error. */
export function outputView(answer: RecordOutput): TemplateResult {
  const { output, structuredContent, resultText, error, status } = answer;
  if (!output.length && structuredContent === undefined && !error) {
    if (status === 'cancelled') return empty('The call was cancelled before the server answered.');
    return empty(hasEnded(answer) ? 'The server returned no content.' : 'Waiting for the server…');
  }
  const structured = structuredText(answer);
  // Servers are told to repeat structured content as text. Once is enough to read.
  const isRepeated = repeatsStructured(output, structured);
  const sources = resultText === undefined ? undefined : new JsonText(resultText).get('content')?.items();
  return html`${error ? errorView(error) : nothing} ${isRepeated ? nothing : blocksView(output, sources)}
  ${
    structured === undefined
      ? nothing
      : html`<div class="block">
          ${caption('Structured content', isRepeated && 'the text is the same')}${smartTextView(structured)}
        </div>`
  }`;
}
