import { css } from 'lit';

export const formStyles = css`
  :host {
    padding: 4px 8px;
    overflow: auto;
  }
  .field {
    padding-top: 4px;
    font-size: var(--_small);
    overflow-wrap: anywhere;
  }
  .line,
  .controls {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 6px;
  }
  .name {
    flex: 0 1 auto;
    min-width: min(130px, 30%);
    color: var(--_purple);
  }
  .name > span {
    font-family: var(--_font);
  }
  .controls {
    flex: 1 1 190px;
    min-width: 0;
  }
  textarea.grow {
    flex-basis: 80px;
    max-height: 150px;
    padding-block: 3px;
    resize: none;
    field-sizing: content;
  }
  ::placeholder {
    font-family: var(--_font);
    font-style: italic;
  }
  .end {
    display: flex;
    margin-inline-start: auto;
  }
  .nested {
    margin: 2px 0 4px 3px;
    padding-inline-start: 8px;
    border-inline-start: var(--_line);
  }
  .warned {
    color: var(--_warning);
  }
  .wrong {
    color: var(--_error);
  }
  [aria-invalid='true'] {
    border-color: var(--_error);
  }
`;
