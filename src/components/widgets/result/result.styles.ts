import { css } from 'lit';

export const resultStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  :host(:popover-open) {
    inset: 0;
    width: auto !important;
    height: auto !important;
    max-height: none !important;
    margin: 0;
    padding: 0;
    border: 0;
  }
  .body {
    position: relative;
    flex: 1 1 auto;
    overflow: auto;
  }
  summary {
    cursor: pointer;
  }
  .block:has(> h3:only-child) {
    padding-block: 2px;
    background: var(--_surface);
    font-size: var(--_small);
  }
  .bar {
    gap: 2px 8px;
    white-space: nowrap;
  }
  .bar > div,
  .picked {
    display: flex;
    flex: 1 1 auto;
    align-items: center;
    gap: 6px;
    min-width: 0;
    min-height: 24px;
  }
  .bar > .facts {
    flex: 99 1 auto;
  }
  .bar > .tools {
    justify-content: end;
    gap: 2px;
  }
  .tools input {
    flex: 1 1 auto;
    width: 130px;
    min-width: 60px;
  }
  .tools button:not(.square) {
    padding-inline: 6px;
  }
  .tools [role='status']:not(:empty) {
    padding-inline: 4px;
    font-variant-numeric: tabular-nums;
  }
  .picked {
    flex: none;
    gap: 2px;
    padding: 0 4px 0 10px;
    border-top: var(--_line);
  }
  .bar.failed .status,
  .fault pre {
    color: var(--_error);
  }
  .body.failed {
    background: color-mix(in srgb, var(--_error) 4%, transparent);
    box-shadow: inset 2px 0 var(--_error);
  }
  mark {
    border-radius: 2px;
    background: #ffe680;
    color: #000;
  }
  mark.current {
    outline: 1px solid var(--_fg);
    background: #ffab3d;
  }

  .tree {
    line-height: 1.5;
  }
  .tree:focus-visible {
    outline: 0;
  }
  [role='treeitem'],
  .closer {
    position: relative;
    padding-inline-start: 14px;
    white-space: pre-wrap;
  }
  [role='treeitem']:hover {
    background: var(--_hover);
  }
  [role='treeitem'][aria-selected='true'] {
    background: var(--_selected);
  }
  .tree:focus-visible [aria-selected='true'] {
    outline: 1px solid var(--_accent);
    outline-offset: -1px;
  }
  [role='treeitem'][aria-expanded] {
    overflow: clip;
    text-overflow: ellipsis;
    white-space: pre;
    cursor: pointer;
  }
  [role='treeitem'][aria-expanded]::after {
    content: '';
    position: absolute;
    top: calc(0.75em - 3px);
    left: 2px;
    width: 4px;
    height: 4px;
    border: solid var(--_muted);
    border-width: 0 1.5px 1.5px 0;
    rotate: -45deg;
  }
  [role='treeitem'][aria-expanded='true']::after {
    rotate: 45deg;
  }
  /* Generated, so that selected lines are still JSON. */
  [data-index]::before {
    content: attr(data-index) ' ';
    color: var(--_muted);
  }
  .size::before {
    content: attr(data-size);
    padding-inline: 1ch;
    color: var(--_muted);
    font-family: var(--_font);
  }
  .inside {
    margin-inline-start: 5px;
    padding-inline-start: 8px;
    border-inline-start: var(--_line);
  }
  .inside.string {
    padding-inline-start: 22px;
  }

  .caption:has(+ .table) {
    position: sticky;
    left: 10px;
    width: max-content;
  }
  .block:has(> .table) {
    width: max-content;
    min-width: 100%;
  }
  .table {
    margin-inline: -10px;
  }
  [role='row'] {
    display: grid;
    grid-template-columns: var(--_columns);
    border-bottom: var(--_line);
  }
  [role='row']:hover {
    background: var(--_hover);
  }
  [role='row'][aria-rowindex='1'] {
    position: sticky;
    top: 0;
    border-top: var(--_line);
    background: var(--_surface);
    font-weight: 600;
  }
  [role='row'] > * {
    padding: 1.5px 6px;
    overflow: clip;
    border-inline-end: var(--_line);
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  [role='cell'].string {
    color: inherit;
  }
  @media (forced-colors: active) {
    [role='treeitem'][aria-selected='true'] {
      outline: 1px solid Highlight;
    }
    mark.current {
      outline-width: 2px;
    }
  }
`;
