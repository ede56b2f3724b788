import { css, html, type TemplateResult } from 'lit';

const TONES: Record<string, string> = { '-': 'removed', '+': 'added' };

/** The lines of a `lineDiff`, under a key to their signs. It scrolls, so the keyboard must reach it. */
export function diffView(lines: string[], before: string, after: string): TemplateResult {
  const rows = lines.map((line) => html`<span class=${TONES[line.charAt(0)] ?? ''}>${line}</span>`);
  return html`<p class="muted">- ${before}, + ${after}</p>
    <pre class="diff" tabindex="0">${rows}</pre>`;
}

export const diffStyles = css`
  .diff {
    max-height: 240px;
    overflow: auto;
  }
  .diff span {
    display: block;
    padding-inline-start: 2ch;
    text-indent: -2ch;
  }
  .removed {
    color: var(--_error);
  }
  .added {
    color: var(--_success);
  }
`;
