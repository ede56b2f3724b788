import { css } from 'lit';

export const testsStyles = css`
  :host {
    flex: 1;
    overflow: auto;
  }
  .group {
    padding-block: 2px;
    padding-inline-start: 0;
  }
  .group > h3 {
    flex-basis: 120px;
    align-self: start;
  }
  .group b {
    color: var(--_fg);
  }
  li {
    display: block;
    border-bottom: var(--_line);
    font-size: var(--_small);
    overflow-wrap: anywhere;
  }
  .line,
  .past {
    display: flex;
    padding-inline-end: 8px;
  }
  .toggle,
  .runs button {
    min-height: calc(var(--_row) - 1px);
    border: 0;
    border-radius: 0;
    text-align: start;
  }
  .toggle {
    flex: 1;
    flex-wrap: wrap;
    min-width: 0;
  }
  .toggle .clip {
    flex: 1 1 150px;
  }
  .toggle[aria-expanded='true'],
  [aria-current='true'] {
    background: var(--_selected);
  }
  [aria-current='true'] {
    text-decoration: underline;
  }
  .past {
    flex-wrap: wrap;
    align-items: start;
  }
  .runs {
    display: grid;
    flex: 0 1 240px;
    max-height: 216px;
    overflow: auto;
  }
  .steps {
    flex: 1 1 280px;
  }
  .steps li {
    padding: 4px 8px;
    border: 0;
  }
  .value[tabindex] {
    max-height: 108px;
    overflow: auto;
  }
  mcpi-past-runs {
    display: block;
    border-top: var(--_line);
  }
  .passed {
    color: var(--_success);
  }
  .failed,
  b.error {
    color: var(--_error);
  }
  .stale {
    color: var(--_warning);
  }
`;
