import { css } from 'lit';

/**
 * Gives a tag a width where its parent gives it none, as in a dialog or a flex row. The tag can still shrink to
 * nothing, so it never stretches a host's column. It must not be a size container itself.
 */
export const widthStyles = css`
  :host::before {
    content: '';
    display: grid;
    grid-template-columns: minmax(0, 760px);
  }
`;
