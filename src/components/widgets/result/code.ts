import { css, html, nothing, type TemplateResult } from 'lit';
import { formatSize, head } from '../../../util/format.js';
import { jsonInText, stringifyJson } from '../../../util/json/json.js';
import { indentJson } from '../../../util/json/text.js';
import { download } from '../../base/files.js';
import { icon } from '../icons.js';

const PREVIEW_LENGTH = 20_000;
/** Longer JSON is shown as it came: laying it out would cost more than its preview is worth. */
const PRETTY_LIMIT = 300_000;
const COLOUR_LIMIT = 8000;
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*":?|-?\d[\d.eE+-]*|true|false|null)/;

function coloured(json: string): unknown {
  if (json.length > COLOUR_LIMIT) return json;
  return json.split(TOKEN).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const kind = piece.endsWith(':') ? 'key' : piece.startsWith('"') ? 'string' : 'literal';
    return html`<span class=${kind}>${piece}</span>`;
  });
}

export function downloadButton(fileName: string, content: () => Blob | string): TemplateResult {
  return html`<button @click=${() => download(fileName, content())}>${icon('download')} Download</button>`;
}

/** Text as it is, cut to a preview with its size and a download when it is long. */
export function textView(text: string, isJson = false, whole = text): TemplateResult {
  const shown = head(text, PREVIEW_LENGTH);
  return html`<pre>${isJson ? coloured(shown) : shown}</pre>
    ${
      shown.length < text.length
        ? html`<p class="cut muted">
            Showing the start of ${formatSize(whole.length)}.
            ${downloadButton(isJson ? 'output.json' : 'output.txt', () => whole)}
          </p>`
        : nothing
    }`;
}

/** Text, laid out as JSON when that is what it holds. */
export function smartTextView(text: string): TemplateResult {
  const isJson = text.length <= PRETTY_LIMIT && jsonInText(text);
  return isJson ? textView(indentJson(text, { limit: PREVIEW_LENGTH }), true, text) : textView(text);
}

export function valueView(value: unknown): TemplateResult {
  return smartTextView(stringifyJson(value));
}

export const codeStyles = css`
  .key {
    color: var(--_purple);
  }
  .string {
    color: var(--_success);
  }
  .literal {
    color: var(--_accent);
  }
  .cut {
    position: sticky;
    bottom: 0;
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 4px 0;
    background: var(--_bg);
    font-size: var(--_small);
  }
`;
