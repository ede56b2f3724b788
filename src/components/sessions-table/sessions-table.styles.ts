import { css } from 'lit';
import { tableStyles } from '../base/styles/layout.styles.js';

export const sessionsTableStyles = css`
  ${tableStyles}
  .sessions {
    container-type: inline-size;
  }
  .bar {
    position: sticky;
    bottom: 0;
  }
  th,
  td {
    padding: 0 10px;
    text-align: start;
  }
  th {
    position: sticky;
    top: 0;
    background: var(--_surface);
    font-weight: 600;
  }
  tbody tr[aria-current] {
    background: var(--_selected);
    box-shadow: inset 2px 0 var(--_accent);
  }
  .clip {
    width: 30%;
    max-width: 0;
  }
  .client {
    font-weight: 600;
  }
  .number {
    text-align: end;
  }
  .active {
    color: var(--_success);
  }
  .active .dot {
    border: 4px solid;
  }
  /* Two lines to a session, so that no column is lost in a sidebar. */
  @container (width < 560px) {
    thead {
      position: absolute;
      clip-path: inset(50%);
      width: 1px;
      overflow: hidden;
    }
    table,
    tbody {
      display: block;
    }
    tbody tr {
      display: flex;
      flex-wrap: wrap;
      gap: 0 10px;
      height: auto;
      padding: 4px 10px;
    }
    td {
      padding: 0;
    }
    td:first-child {
      width: 4.7em;
    }
    .clip {
      width: calc(50% - 2.35em - 10px);
      max-width: none;
    }
    [data-unit]::after {
      content: ' ' attr(data-unit);
      color: var(--_muted);
    }
  }
`;
