import { css } from 'lit';
import { viewStyles } from '../base/styles/layout.styles.js';

export const ROW_HEIGHT = 24;

export const logStyles = css`
  ${viewStyles}
  input.grow {
    flex-basis: 120px;
    width: 0;
  }
  .panes {
    display: flex;
    flex: 1 1 0;
    min-height: 160px;
  }
  .panes > * {
    flex: 3 1 0;
    min-width: 0;
    min-height: 0;
  }
  [role='listbox'] {
    outline: none;
  }
  [role='listbox']:focus-visible:not([aria-activedescendant]),
  :focus-visible > [aria-selected='true'] {
    outline: 2px solid var(--_accent);
    outline-offset: -2px;
  }
  [role='option'] {
    display: flex;
    align-items: center;
    gap: 8px;
    height: calc(var(--_row) - 4px);
    padding: 0 8px;
    border-bottom: var(--_line);
    white-space: nowrap;
    cursor: pointer;
  }
  [role='option']:hover {
    background: var(--_hover);
  }
  [role='option'][aria-selected='true'] {
    background: var(--_selected);
    box-shadow: inset 2px 0 var(--_accent);
  }
  .kind {
    flex: 0 0 8ch;
  }
  .server {
    flex: 0 0 14ch;
  }
  .faulty {
    color: var(--_error);
  }
  .panes > section {
    flex-grow: 2;
    overflow: auto;
    border-inline-start: var(--_line);
  }
  .text {
    padding: 6px 10px;
  }
  .summary {
    border-top: var(--_line);
    border-bottom: 0;
  }
  @container (width < 720px) {
    .panes {
      flex-direction: column;
    }
    .panes > section {
      flex-grow: 3;
      border-top: var(--_line);
      border-inline-start: 0;
    }
    .server {
      display: none;
    }
  }
  @media (forced-colors: active) {
    [aria-selected='true'] {
      border-inline-start: 4px solid Highlight;
    }
  }
`;
