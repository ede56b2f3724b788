import { css } from 'lit';

export const changesStyles = css`
  :host {
    container-type: inline-size;
  }
  .changes {
    padding: 4px 8px;
    font-size: var(--_small);
  }
  .stale {
    opacity: 0.6;
  }
  .headline,
  summary {
    padding: 2px 0;
  }
  summary {
    color: var(--_muted);
    cursor: pointer;
  }
  .list {
    max-height: 280px;
    overflow: auto;
  }
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 12px;
    padding: 1px 0;
  }
  .place {
    flex: 0 0 auto;
    width: clamp(120px, 22cqw, 280px);
    overflow-wrap: anywhere;
    white-space: normal;
    text-align: start;
  }
  .note {
    margin-inline-start: auto;
  }
  .overrule {
    height: auto;
    padding: 0 4px;
    color: var(--_accent);
  }
  .values {
    display: grid;
    flex: 1 1 50%;
    gap: 1px;
    min-width: 0;
  }
  .values.short {
    display: flex;
    flex: 0 1 auto;
    flex-wrap: wrap;
    gap: 1px 6px;
  }
  .values.binary {
    grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
    gap: 6px;
  }
  del,
  ins {
    position: relative;
    min-height: 1lh;
    padding: 0 5px 0 2.5ch;
    border-radius: 2px;
    background: color-mix(in srgb, var(--_tone) 9%, transparent);
    font-family: var(--_mono);
    text-decoration: none;
    direction: ltr;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  del {
    --_tone: var(--_error);
    --_sign: '−' / 'before: ';
  }
  ins {
    --_tone: var(--_success);
    --_sign: '+' / 'now: ';
  }
  :is(del, ins)::before {
    content: var(--_sign);
    position: absolute;
    left: 0.6ch;
    color: var(--_tone);
  }
  mark {
    background: color-mix(in srgb, var(--_tone) 24%, transparent);
    color: inherit;
    font-weight: 600;
  }
  .binary > * {
    font-family: inherit;
    white-space: normal;
  }
  .binary .block {
    padding: 0 0 4px;
  }
  .binary .block img {
    max-height: 180px;
  }
  @container (width < 440px) {
    .place {
      width: 100%;
    }
  }
`;
