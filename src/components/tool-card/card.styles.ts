import { css } from 'lit';

export const cardStyles = css`
  mcpi-card-body {
    display: block;
  }
  article {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
    padding: 4px 10px 8px;
    overflow-wrap: anywhere;
  }
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 10px;
  }
  h2 {
    font-size: calc(var(--_size) + 2px);
  }
  h2 code {
    font-size: var(--_size);
  }
  .more {
    display: flex;
    align-items: center;
    gap: 4px;
    font-size: var(--_small);
    margin-inline-start: auto;
  }
  .description {
    max-width: 110ch;
    white-space: pre-line;
  }
  ul {
    list-style: none;
    font-size: var(--_small);
  }
  ul:not(.findings) > li {
    padding-inline-start: 16px;
    text-indent: -16px;
  }
  ul:not(.findings) > li > * {
    margin-inline-end: 4px;
  }
  .type {
    color: var(--_purple);
  }
  .findings .icon {
    vertical-align: -2px;
  }
  .findings .error {
    color: var(--_error);
  }
  .findings .warning,
  .required {
    color: var(--_warning);
  }
`;
