import { css } from 'lit';

/** The lists and rows render into the history's own shadow root, so that `::part(row)` reaches every row. */
export const historyStyles = css`
  mcpi-tool-sections {
    display: block;
    overflow: auto;
  }
  mcpi-all-calls {
    display: flex;
    flex: 1 1 auto;
    flex-direction: column;
    min-height: 0;
  }
  .calls {
    flex: 1 1 420px;
    min-height: 84px;
  }
  .filters select {
    max-width: 170px;
    padding-inline: 4px;
    text-overflow: ellipsis;
  }
  .filters select.set {
    border-color: var(--_accent);
    color: var(--_accent);
  }
  .filters input {
    flex: 1 1 180px;
    min-width: 0;
  }
  .summary {
    border-top: var(--_line);
    border-bottom: 0;
  }
  .heading {
    min-height: 27px;
    padding: 1px 8px 1px 0;
  }
  .heading h2 {
    min-width: fit-content;
  }
  .heading h2 button {
    width: 100%;
    padding-left: 6px;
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
  .undo {
    position: sticky;
    bottom: 0;
    z-index: 2;
  }
  .undo .banner > .grow {
    padding: 0;
  }

  mcpi-record-row {
    display: block;
    min-height: 28px;
    border-bottom: var(--_line);
    background: var(--_bg);
  }
  .line {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 27px;
    padding-right: 8px;
    font-size: var(--_small);
    white-space: nowrap;
    cursor: pointer;
  }
  .line:hover {
    background: var(--_hover);
  }
  .line.open {
    background: var(--_selected);
  }
  .select {
    flex: none;
    margin: 0 0 0 8px;
  }
  .handle {
    margin-right: -10px;
    cursor: grab;
    touch-action: none;
    z-index: 1;
  }
  mcpi-tool-sections .line > .toggle:first-child {
    padding-left: 26px;
  }
  .toggle {
    flex: 0 1 auto;
    gap: 6px;
    min-width: 0;
    height: 100%;
    padding: 0 4px 0 6px;
    border: 0;
    border-radius: 0;
    background: none;
    text-align: start;
  }
  .handle + .toggle {
    margin-left: 4px;
    padding-left: 2px;
  }
  .chevron {
    color: var(--_muted);
  }
  .name {
    max-width: max(200px, 25cqw);
    font-weight: 600;
  }
  .calls .name {
    width: clamp(110px, 15cqw, 220px);
  }
  .previews {
    display: flex;
    flex: 1 1 0;
    gap: 12px;
    min-width: 0;
  }
  .preview {
    flex: 1 1 0;
    color: var(--_muted);
  }
  .preview.said {
    color: var(--_fg);
  }
  .preview.failed {
    color: var(--_error);
  }
  .verdict {
    padding: 0 6px;
    border: 1px solid;
    border-radius: 9px;
    color: var(--_accent);
  }
  .verdict.unchanged {
    border-color: transparent;
    color: var(--_muted);
  }
  .verdict.regressed {
    color: var(--_error);
  }
  .sign {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 1px;
    color: var(--_muted);
  }
  .sign.bad {
    color: var(--_error);
  }
  .sign.good {
    color: var(--_success);
  }
  .line mcp-annotation-badges {
    flex: none;
    justify-content: flex-end;
    max-width: 28%;
  }
  .figure {
    flex: none;
    min-width: 52px;
    color: var(--_muted);
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  @container (width >= 560px) {
    .line mcp-annotation-badges {
      width: 58px;
      min-width: fit-content;
    }
    .signs {
      justify-content: flex-end;
      min-width: 42px;
    }
  }
  .signs {
    display: flex;
    flex: none;
    gap: 4px;
  }
  @container (width < 720px) {
    .preview + .preview {
      display: none;
    }
  }
  @container (width < 440px) {
    .line {
      gap: 4px;
    }
    .preview,
    .tokens,
    mcpi-verdict-sign ~ :is(.figure, mcp-annotation-badges) {
      display: none;
    }
    .figure {
      min-width: 0;
    }
    .calls .name {
      width: auto;
    }
  }
  @container (width < 280px) {
    .figure {
      display: none;
    }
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
  .rate-good {
    --_pressed: var(--_success);
  }
  .rate-bad {
    --_pressed: var(--_error);
  }
`;
