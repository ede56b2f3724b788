import { css } from 'lit';
import { widthStyles } from './width.styles.js';

/** For a tag whose one child fills it. */
export const paneStyles = css`
  ${widthStyles}
  :host {
    display: flex;
    flex-direction: column;
    min-height: 360px;
  }
`;
