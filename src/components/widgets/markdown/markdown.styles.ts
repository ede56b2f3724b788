import { css } from 'lit';

export const markdownStyles = css`
  .markdown {
    overflow-wrap: anywhere;
  }
  .markdown :is(p, pre, ul, ol, table, blockquote) {
    margin: 0 0 6px;
  }
  .markdown :is(p, li) {
    max-width: 110ch;
  }
  .markdown :is(ul, ol) {
    padding-inline-start: 2em;
  }
  .markdown li > :is(ul, ol) {
    margin: 0;
  }
  .markdown [role='heading'] {
    padding-top: 4px;
    font-weight: 600;
  }
  .markdown .h1 {
    font-size: 1.25em;
  }
  .markdown .h2 {
    font-size: 1.1em;
  }
  .markdown :is(pre, code) {
    padding: 1px 4px;
    border-radius: 3px;
    background: var(--_surface);
  }
  .markdown pre {
    padding: 4px 8px;
  }
  .markdown blockquote {
    padding-inline-start: 10px;
    border-inline-start: 3px solid var(--_border);
    color: var(--_muted);
  }
  .markdown table {
    border-collapse: collapse;
    font: inherit;
    overflow-wrap: normal;
  }
  .markdown :is(th, td) {
    padding: 2px 8px;
    border: var(--_line);
    text-align: start;
  }
  .markdown th {
    background: var(--_surface);
  }
  .markdown .right {
    text-align: end;
  }
  .markdown .center {
    text-align: center;
  }
  .markdown hr {
    border: 0;
    border-top: var(--_line);
  }
`;
