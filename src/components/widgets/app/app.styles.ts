import { css } from 'lit';

export const appStyles = css`
  :host {
    position: relative;
  }
  .bar {
    flex-wrap: nowrap;
    background: none;
  }
  .first-start {
    padding: 3px 8px;
    border-bottom: var(--_line);
    font-size: var(--_small);
  }
  /* In sight, however far a tall app is scrolled. */
  .prompts {
    position: sticky;
    top: 0;
    z-index: 1;
  }
  .answers {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
  }
  .facts {
    max-height: 6lh;
    overflow: auto;
    list-style: none;
  }
  /* It keeps its width and height, so that the app can lay itself out. */
  .stage:not(.running) {
    position: fixed;
    visibility: hidden;
  }
  .swatches {
    position: absolute;
    forced-color-adjust: none;
  }
  .swatches i {
    transition: color 1ms;
  }
`;
