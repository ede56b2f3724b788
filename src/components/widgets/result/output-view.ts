import { html, nothing, type TemplateResult } from 'lit';
import { outputText } from '../../../model/calls/content.js';
import { jsonInText, stringifyJson } from '../../../util/json/json.js';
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
  const { output, structuredContent, error, status } = answer;
  if (!output.length && structuredContent === undefined && !error) {
    if (status === 'cancelled') return empty('The call was cancelled before the server answered.');
    return empty(hasEnded(answer) ? 'The server returned no content.' : 'Waiting for the server…');
  }
  const structured = structuredContent === undefined ? undefined : stringifyJson(structuredContent);
  // Servers are told to repeat structured content as text. Once is enough to read.
  const isRepeated =
    structured && output.length === 1 && stringifyJson(jsonInText(outputText({ output }))) === structured;
  return html`${error ? errorView(error) : nothing} ${isRepeated ? nothing : blocksView(output)}
  ${
    structured === undefined
      ? nothing
      : html`<div class="block">
          ${caption('Structured content', isRepeated && 'the text is the same')}${smartTextView(structured)}
        </div>`
  }`;
}
