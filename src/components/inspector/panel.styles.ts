import { css } from 'lit';

export const panelStyles = css`
  :host {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    container-type: inline-size;
  }
  .top {
    gap: 0 12px;
    padding-block: 0;
    padding-left: 2px;
  }
  [role='tablist'] {
    display: flex;
    flex: 1 1 auto;
    flex-wrap: wrap;
  }
  [role='tab'] {
    height: 31px;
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
  .chip {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
    max-width: 260px;
    height: 30px;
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
  mcp-sync {
    flex: none;
    border-top: var(--_line);
  }
  @container (width < 560px) {
    [role='tab'] {
      padding-inline: 8px;
    }
    .chip {
      margin-left: 8px;
    }
  }
  @media (forced-colors: active) {
    [role='tab'][aria-selected='false'] {
      border-color: Canvas;
    }
  }
`;
