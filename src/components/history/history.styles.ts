import { css } from 'lit';

/** The lists and rows render into the history's own shadow root, so that `::part(row)` reaches every row. */
export const historyStyles = css`
  mcpi-tool-sections {
    display: block;
    overflow: auto;
  }
  mcpi-tool-sections,
  mcpi-all-calls {
    container-type: inline-size;
  }
  mcpi-all-calls,
  .table {
    display: flex;
    flex: 1 1 auto;
    flex-direction: column;
    min-height: 0;
  }
  .calls {
    flex: 1 1 420px;
    min-height: 84px;
  }
  .calls,
  .line.header {
    scrollbar-gutter: stable;
  }
  .linked {
    flex: none;
    max-height: 60%;
    overflow: auto;
  }
  .context {
    padding: 3px 8px;
    background: var(--_selected);
  }
  .filters select {
    max-width: min(14em, 31cqw);
    padding-inline: 4px;
    text-overflow: ellipsis;
  }
  .filters .set {
    border-color: var(--_accent);
    color: var(--_accent);
  }
  .filters input[type='search'] {
    flex: 1 1 180px;
    min-width: 0;
  }
  .summary {
    border-top: var(--_line);
    border-bottom: 0;
  }
  .undo {
    position: sticky;
    bottom: 0;
    z-index: 2;
  }
  .undo .banner > .grow {
    padding: 0;
  }

  mcpi-record-row {
    display: block;
    min-height: var(--_row);
    border-bottom: var(--_line);
    background: var(--_bg);
  }
  /* Each new call moves these rows. A contained one is not painted again for that. */
  [aria-label='Unrated'] mcpi-record-row:not(:has(.open)) {
    contain: content;
  }
  .line {
    display: flex;
    align-items: center;
    gap: 10px;
    height: calc(var(--_row) - 1px);
    padding-inline-end: 8px;
    font-size: var(--_small);
    white-space: nowrap;
    cursor: pointer;
  }
  .line:hover {
    background: var(--_hover);
  }
  .line.open {
    background: var(--_selected);
  }
  .line.header {
    flex: none;
    height: var(--_row);
    overflow: hidden;
    border-bottom: var(--_line);
    background: var(--_surface);
    font-weight: 600;
    cursor: default;
  }
  .header > .c-tool {
    padding-inline-start: 26px;
  }
  .header > .c-waterfall::before {
    content: attr(data-span);
    float: right;
    color: var(--_muted);
    font-weight: 400;
  }
  .table:has(.select) .header {
    padding-inline-start: 31px;
  }
  .sort {
    justify-content: end;
    gap: 0;
    padding: 0;
    border: 0;
    font-weight: 600;
  }
  .header > .sort {
    background: none !important;
  }
  .sort > .icon {
    rotate: 90deg;
  }
  .up > .icon {
    rotate: -90deg;
  }
  .select {
    flex: none;
    margin: 0 0 0 8px;
  }
  .toggle {
    flex: 0 1 auto;
    gap: 6px;
    min-width: 0;
    height: 100%;
    padding: 0 4px 0 6px;
    border: 0;
    border-radius: 0;
    background: none;
    text-align: start;
  }
  .chevron {
    color: var(--_muted);
  }
  .name {
    max-width: max(200px, 25cqw);
    font-weight: 600;
  }
  .table .c-tool {
    flex: none;
    width: clamp(9.5em, 18cqw, 22em);
  }
  .c-input,
  .c-output,
  .c-waterfall {
    flex: 1 1 0;
  }
  .c-status,
  .c-server,
  .c-client,
  .c-meta {
    flex: 1 1 8em;
  }
  .table:has(.c-input, .c-output) :is(.c-status, .c-server, .c-client, .c-meta) {
    flex-grow: 0.2;
  }
  /* A host's columns are never dropped, so a narrow list scrolls sideways. */
  .chosen {
    overflow-x: auto;
  }
  .chosen > * {
    min-width: calc(var(--_columns) * 6.5em + 4em);
  }
  .chosen :is(mcpi-record-detail, .context) {
    max-width: 100cqw;
  }
  .chosen :is(.c-input, .c-output, .c-waterfall) {
    flex-basis: 12em;
  }
  .line > :is(.c-tokens, .c-duration, .c-time) {
    flex: none;
    min-width: 4.8em;
    text-align: end;
  }
  .table .c-duration {
    width: 5.8em;
  }
  .table .c-time {
    min-width: calc(var(--_time, 12) * 0.58em);
  }
  mcpi-record-row .c-waterfall {
    position: relative;
    height: 6px;
  }
  mcpi-record-row .c-waterfall::before {
    content: '';
    position: absolute;
    left: min(var(--_start), 100% - 2px);
    width: max(2px, var(--_end) - var(--_start));
    height: 100%;
    background: var(--_accent);
    forced-color-adjust: none;
  }
  mcpi-record-row .c-waterfall.failed::before {
    background: var(--_error);
  }
  mcpi-record-row .c-waterfall:not(.completed, .failed)::before {
    opacity: 0.4;
  }
  .preview {
    color: var(--_muted);
  }
  .preview.said {
    color: var(--_fg);
  }
  .preview.failed {
    color: var(--_error);
  }
  .verdict {
    padding: 0 6px;
    border: 1px solid;
    border-radius: 9px;
    color: var(--_accent);
  }
  .verdict.unknown {
    border-style: dashed;
    color: var(--_warning);
  }
  .verdict:is(.same, .volatile, .checking) {
    border-color: transparent;
    color: var(--_muted);
  }
  .verdict.regressed {
    color: var(--_error);
  }
  .sign {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 1px;
    color: var(--_muted);
  }
  .sign.bad {
    color: var(--_error);
  }
  .sign.good {
    color: var(--_success);
  }
  .line mcp-annotation-badges {
    flex: none;
    justify-content: flex-end;
    max-width: 28%;
  }
  .figure {
    flex: none;
    color: var(--_muted);
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
  .signs {
    display: flex;
    flex: none;
    gap: 4px;
  }
  @container (width >= 560px) {
    .line .c-hints {
      flex: none;
      width: 4.8em;
      min-width: fit-content;
      text-align: end;
    }
    .line .c-rating {
      flex: none;
      justify-content: flex-end;
      min-width: 4em;
    }
  }
  .chosen .line > .c-rating {
    flex: none;
    justify-content: flex-end;
    min-width: 4em;
  }
  @container (width < 720px) {
    .c-output:not(.chosen *),
    .usual .c-waterfall {
      display: none;
    }
  }
  @container (width < 560px) {
    .header > :is(.c-rating, .c-hints):not(.chosen *) {
      display: none;
    }
  }
  @container (width < 440px) {
    .line {
      gap: 4px;
    }
    .c-tokens:not(.chosen *),
    .usual .c-time,
    mcpi-verdict-sign ~ :is(.figure, mcp-annotation-badges) {
      display: none;
    }
    .line > .figure:not(.chosen *) {
      min-width: 0;
    }
    .table .c-tool {
      width: 42cqw;
    }
  }
  @container (width < 280px) {
    .figure:not(.table *) {
      display: none;
    }
  }
`;
