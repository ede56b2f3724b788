import { css } from 'lit';

/** For a view that fills its parent, stacks its parts and adapts to its own width. */
export const viewStyles = css`
  :host {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    container-type: inline-size;
  }
`;

/** A dense table whose rows can be picked. */
export const tableStyles = css`
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: var(--_small);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  tr {
    height: var(--_row);
    border-bottom: var(--_line);
  }
  tbody tr {
    cursor: pointer;
  }
  tbody tr:hover {
    background: var(--_hover);
  }
`;
