import { css } from 'lit';
import { viewStyles } from './layout.styles.js';

/** A list beside a detail pane; above it in a narrow container. The host holds `.split > .side + .main`. */
export const splitStyles = css`
  ${viewStyles}
  .split {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .side {
    display: flex;
    flex: 0 0 clamp(200px, 20%, 300px);
    flex-direction: column;
    min-width: 0;
    border-inline-end: var(--_line);
  }
  .side > mcpi-pick-list {
    flex: 1;
  }
  .side > footer {
    padding: 3px 10px;
    border-top: var(--_line);
    color: var(--_muted);
    font-size: var(--_small);
  }
  .main {
    flex: 1;
    min-width: 0;
    overflow: auto;
  }
  @container (width < 560px) {
    .split {
      flex-direction: column;
      overflow: auto;
    }
    .side {
      flex: none;
      height: 204px;
      border-inline-end: 0;
      border-bottom: var(--_line);
    }
    .main {
      flex: none;
      overflow: visible;
    }
  }
`;
