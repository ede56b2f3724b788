import { css } from 'lit';
import { viewStyles } from '../base/styles/layout.styles.js';

export const panelStyles = css`
  ${viewStyles}
  .top {
    gap: 0 12px;
    padding-block: 0;
    padding-inline-start: 2px;
  }
  [role='tablist'] {
    display: flex;
    flex: 1 1 auto;
    flex-wrap: wrap;
  }
  [role='tab'] {
    height: calc(var(--_row) + 3px);
    padding: 2px 10px 0;
    border: 0;
    border-bottom: 2px solid transparent;
    border-radius: 0;
    color: var(--_muted);
  }
  [role='tab']:not(:hover) {
    background: none;
  }
  [role='tab'][aria-selected='true'] {
    border-color: var(--_accent);
    color: var(--_fg);
  }
  .count {
    padding: 0 5px;
    border-radius: 9px;
    background: color-mix(in srgb, var(--_error) 10%, transparent);
    color: var(--_error);
  }
  .chip {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    max-width: 100%;
    height: calc(var(--_row) + 2px);
  }
  .chip > .clip {
    max-width: 180px;
  }
  .chip > .trouble {
    color: var(--_error);
  }
  [role='tabpanel'] {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: auto;
  }
  [role='tabpanel'] > * {
    flex: 1;
    min-height: 0;
  }
  #Sessions > mcp-sessions-table {
    flex: 0 1 auto;
    max-height: 45%;
    overflow: auto;
  }
  #Sessions > mcp-stats {
    overflow: auto;
  }
  mcp-sync {
    flex: none;
    border-top: var(--_line);
  }
  @container (width < 560px) {
    .top {
      padding: 0;
    }
    [role='tablist'] {
      display: grid;
      flex-basis: 100%;
      grid-template-columns: repeat(5, auto);
      border-bottom: var(--_line);
    }
    [role='tab'] {
      justify-content: center;
      height: var(--_row);
      padding-inline: 0;
    }
    .chip {
      flex: 1;
      padding: 0 4px 0 10px;
    }
    .chip > .clip {
      flex: 1;
      max-width: none;
    }
  }
  @media (forced-colors: active) {
    [role='tab'][aria-selected='false'] {
      border-color: Canvas;
    }
  }
`;
