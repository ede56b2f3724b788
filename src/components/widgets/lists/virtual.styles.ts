import { css } from 'lit';

/** For the parent of `virtualRows`. */
export const virtualStyles = css`
  .virtual {
    /* Its size comes from its container, never from its rows. */
    contain: strict;
    overflow: auto;
    overflow-anchor: none;
  }
  .virtual::before,
  .virtual::after {
    content: '';
    display: block;
    height: var(--_above);
  }
  .virtual::after {
    height: var(--_below);
  }
`;
