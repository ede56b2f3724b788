import { css } from 'lit';

export const callStyles = css`
  :host {
    container-type: inline-size;
  }
  .bar {
    flex-wrap: nowrap;
    padding-inline-start: 0;
    border: 0;
    white-space: nowrap;
  }
  .toggle {
    flex: 1;
    gap: 6px;
    min-width: 0;
    padding-inline: 6px 0;
    border: 0;
    background: none;
    text-align: start;
  }
  .preview {
    flex: 0 10000 auto;
  }
  .failure {
    color: var(--_error);
  }
  .bodies {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    gap: 1px;
    padding-top: 1px;
    background: var(--_border);
  }
  .bodies > * {
    max-height: 360px;
  }
  .newer {
    grid-column: 1 / -1;
  }
  .comment {
    display: grid;
    gap: 2px;
    padding: 6px 8px;
    border-top: var(--_line);
    font-size: var(--_small);
    overflow-wrap: anywhere;
  }
  .said {
    white-space: pre-wrap;
  }
  textarea {
    max-height: 200px;
    resize: vertical;
    field-sizing: content;
  }
  @container (width < 560px) {
    .bodies {
      grid-template-columns: minmax(0, 1fr);
    }
    .figure {
      display: none;
    }
  }
`;
