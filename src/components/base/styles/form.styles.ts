import { css } from 'lit';

/** Labelled text fields, and the buttons under them. */
export const formStyles = css`
  form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 8px 10px;
    border-bottom: var(--_line);
    overflow-wrap: anywhere;
  }
  label {
    display: block;
    font-size: var(--_small);
  }
  label > :is(input, textarea) {
    display: block;
    width: 560px;
    margin-top: 2px;
    font-family: var(--_mono);
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    font-size: var(--_small);
  }
`;
