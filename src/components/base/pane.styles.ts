import { css } from 'lit';

/** For a tag whose one child fills it. */
export const paneStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    min-height: 360px;
  }
`;
