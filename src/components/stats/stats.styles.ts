import { css } from 'lit';
import { tableStyles } from '../base/styles/layout.styles.js';

export const statsStyles = css`
  ${tableStyles}
  :host {
    container-type: inline-size;
  }
  .bar > .grow {
    flex-basis: 200px;
    overflow-wrap: anywhere;
  }
  .scroller {
    overflow-x: auto;
  }
  thead tr {
    background: var(--_surface);
  }
  th,
  td {
    padding: 0 10px;
    font-weight: 400;
    text-align: end;
  }
  thead th {
    width: 11%;
  }
  th > button {
    gap: 2px;
    padding: 0;
    border: 0;
    background: none;
    font-weight: 600;
  }
  tr > .tool {
    width: auto;
    min-width: 8em;
    max-width: 0;
    text-align: start;
  }
  .tool > button {
    width: 100%;
    gap: 8px;
  }
  .tool .muted {
    flex-shrink: 1000;
    font-weight: 400;
  }
  [aria-sort] .icon {
    rotate: 90deg;
  }
  [aria-sort='ascending'] .icon {
    rotate: -90deg;
  }
  td {
    --_tone: var(--_accent);
    position: relative;
  }
  td.failed {
    --_tone: var(--_error);
    color: var(--_error);
  }
  td::after {
    content: '';
    position: absolute;
    right: 10px;
    bottom: 2px;
    width: calc((100% - 20px) * var(--_share, 0));
    border-top: 2px solid var(--_tone);
    opacity: 0.6;
  }
  @container (width < 560px) {
    th,
    td {
      padding: 0 5px;
    }
    td::after {
      right: 5px;
    }
    tr > .tool {
      position: sticky;
      left: 0;
      z-index: 1;
      background: var(--_bg);
    }
    thead tr > .tool {
      background: var(--_surface);
    }
  }
`;
