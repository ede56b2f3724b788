import { css } from 'lit';

/** What sections of records and an open record add to `historyStyles`. */
export const recordsStyles = css`
  .heading {
    min-height: calc(var(--_row) - 1px);
    padding: 1px 8px 1px 0;
  }
  .heading h2 {
    min-width: fit-content;
  }
  .heading h2 button {
    width: 100%;
    padding-inline-start: 6px;
    border: 0;
    background: none;
    font-weight: 600;
  }
  .count {
    color: var(--_muted);
    font-weight: 400;
  }
  section > .empty {
    padding: 5px 8px 5px 25px;
    border-bottom: var(--_line);
    font-size: var(--_small);
  }
  .handle {
    margin-inline-end: -14px;
    cursor: grab;
    touch-action: none;
    z-index: 1;
  }
  mcpi-tool-sections .line > .toggle:first-child {
    padding-inline-start: 26px;
  }
  .handle + .toggle {
    margin-inline-start: 4px;
    padding-inline-start: 2px;
  }
  .ghost,
  [data-drop] {
    position: relative;
  }
  .ghost {
    z-index: 3;
    box-shadow: 0 3px 12px #0005;
    opacity: 0.7;
  }
  [data-drop]::after {
    content: '';
    position: absolute;
    z-index: 4;
    inset: -2px 0 auto;
    border-top: 3px solid var(--_accent);
  }
  [data-drop='after']::after {
    inset: auto 0 -2px;
  }

  mcpi-record-detail {
    display: block;
    border-top: var(--_line);
  }
  mcpi-changes + mcpi-record-bodies > .bodies {
    border-top: var(--_line);
  }
  .bodies {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(250px, 100%), 1fr));
    gap: 1px;
    border-bottom: var(--_line);
    background: var(--_border);
  }
  .bodies > * {
    max-height: 300px;
  }
  mcpi-runner-view {
    height: 340px;
    border-top: var(--_line);
  }
  .review {
    display: flex;
    flex-wrap: wrap;
    align-items: flex-start;
    gap: 6px;
    padding: 8px;
  }
  .review textarea {
    flex: 1 1 240px;
    max-height: 200px;
    resize: vertical;
    field-sizing: content;
  }
  .review .buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }
  .review > p {
    flex-basis: 100%;
    font-size: var(--_small);
  }
`;
