import { css } from 'lit';

/** The theme, and the few controls that every element uses. `--_*` are the resolved values. */
export const baseStyles = css`
  :host {
    --_bg: var(--mcp-background, var(--vscode-editor-background, light-dark(#fff, #1c1e22)));
    --_surface: var(--mcp-surface, var(--vscode-sideBar-background, light-dark(#f6f7f9, #23262b)));
    --_fg: var(--mcp-foreground, var(--vscode-foreground, light-dark(#1d2127, #dfe2e7)));
    --_muted: var(--mcp-muted, var(--vscode-descriptionForeground, light-dark(#59626e, #a2aab5)));
    --_border: var(--mcp-border, var(--vscode-panel-border, light-dark(#dde1e6, #383c44)));
    --_accent: var(--mcp-accent, var(--vscode-textLink-foreground, light-dark(#0b5cce, #79b2ff)));
    --_error: var(--mcp-error, var(--vscode-errorForeground, light-dark(#bd2020, #ff8f87)));
    --_success: var(--mcp-success, var(--vscode-charts-green, light-dark(#14702f, #6fd08c)));
    --_warning: var(--mcp-warning, var(--vscode-editorWarning-foreground, light-dark(#8a5300, #e8b95c)));
    --_purple: light-dark(#7239c4, #c9a6ff);
    --_font: var(--mcp-font, var(--vscode-font-family, system-ui, sans-serif));
    --_mono: var(--mcp-monospace, var(--vscode-editor-font-family, ui-monospace, Menlo, Consolas, monospace));
    --_size: var(--mcp-font-size, var(--vscode-font-size, 13px));
    --_small: calc(var(--_size) - 1px);
    --_row: round(var(--_size) * 1.5 + 8.5px, 1px);
    --_radius: var(--mcp-radius, 4px);
    --_line: 1px solid var(--_border);
    --_hover: color-mix(in srgb, var(--_fg) 6%, transparent);
    --_selected: color-mix(in srgb, var(--_accent) 11%, transparent);
    /* With no value it is inherited from the page. */
    color-scheme: var(--mcp-color-scheme);
    display: block;
    box-sizing: border-box;
    min-width: 0;
    background: var(--_bg);
  }
  /* On the children too: a host page's rules can restyle the tag itself. */
  :where(:host, :host > *) {
    color: var(--_fg);
    font: var(--_size) / 1.45 var(--_font);
    letter-spacing: normal;
    word-spacing: normal;
    text-align: start;
    text-indent: 0;
    text-shadow: none;
    text-transform: none;
    white-space: normal;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  * {
    box-sizing: border-box;
    scrollbar-width: thin;
  }
  :where(h1, h2, h3, h4, p, pre, ul, ol, dl, dd, figure) {
    margin: 0;
    padding: 0;
  }
  :where(h1, h2, h3, h4, b) {
    font: inherit;
    font-weight: 600;
  }
  /* Else "240 ms" would read "ms 240". */
  :where(:is(span, p, time, textarea):dir(rtl)) {
    unicode-bidi: plaintext;
  }
  :focus-visible {
    outline: 2px solid var(--_accent);
    outline-offset: -2px;
  }
  a {
    color: var(--_accent);
  }
  code,
  pre,
  .mono {
    font-family: var(--_mono);
    font-size: var(--_small);
    direction: ltr;
    unicode-bidi: isolate;
  }
  pre {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  :where(button, input, select, textarea) {
    min-height: calc(var(--_row) - 4px);
    max-width: 100%;
    padding: 2px 8px;
    border: var(--_line);
    border-radius: var(--_radius);
    background: var(--_bg);
    color: var(--_fg);
    font: inherit;
    font-size: var(--_small);
    accent-color: var(--_accent);
  }
  ::placeholder {
    color: var(--_muted);
  }
  :where(button) {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 5px;
    white-space: nowrap;
    cursor: pointer;
  }
  :where(button:hover) {
    background: var(--_hover);
  }
  button:disabled,
  button[aria-disabled='true'] {
    opacity: 0.55;
    cursor: default;
  }
  .quiet {
    border-color: transparent;
    color: var(--_muted);
  }
  .quiet:not(:hover) {
    background: none;
  }
  .square {
    justify-content: center;
    width: 24px;
    padding: 0;
  }
  button[aria-pressed='true'] {
    border-color: currentColor;
    background: color-mix(in srgb, currentColor 9%, transparent) !important;
    color: var(--_pressed, var(--_accent));
  }
  .rate-good {
    --_pressed: var(--_success);
  }
  .rate-bad {
    --_pressed: var(--_error);
  }
  .primary {
    border-color: transparent;
    background: var(--_accent);
    color: var(--_bg);
    font-weight: 600;
  }
  .primary:focus-visible {
    outline-offset: 1px;
  }
  .danger {
    border-color: currentColor;
    color: var(--_error);
  }
  .icon {
    flex: none;
    width: 14px;
    height: 14px;
    overflow: visible;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  [aria-expanded='false'] > .chevron:dir(rtl) {
    scale: -1 1;
  }
  [aria-expanded='true'] > .chevron {
    rotate: 90deg;
  }
  .muted {
    color: var(--_muted);
  }
  .grow {
    flex: 1;
    min-width: 0;
  }
  /* Not hidden, which would make each a scroller, with a layer to paint and hit-test. */
  .clip {
    min-width: 0;
    overflow: clip;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .bar {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 6px;
    min-height: calc(var(--_row) + 3px);
    padding: 3px 8px;
    border-bottom: var(--_line);
    background: var(--_surface);
    font-size: var(--_small);
  }
  .empty {
    padding: 12px;
    color: var(--_muted);
  }
  /* Most loads are over before anyone could read this. */
  .loading {
    animation: appear 0s 0.3s backwards;
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
  .banner {
    --_tone: var(--_accent);
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: flex-start;
    gap: 4px 8px;
    padding: 4px 8px;
    border-bottom: var(--_line);
    background: color-mix(in srgb, var(--_tone) 8%, var(--_bg));
    font-size: var(--_small);
  }
  .banner.error {
    --_tone: var(--_error);
  }
  .banner.warning {
    --_tone: var(--_warning);
  }
  .banner > .icon {
    margin-top: 5px;
    color: var(--_tone);
  }
  .banner > .grow {
    flex-basis: 160px;
    padding: 3px 0;
    overflow-wrap: anywhere;
  }
  /* Each state has its own shape as well as its own colour. */
  .dot {
    display: inline-block;
    flex: none;
    width: 8px;
    height: 8px;
    border: 1.5px solid var(--_muted);
    border-radius: 50%;
    forced-color-adjust: none;
  }
  .dot.idle {
    border-style: dotted;
  }
  .dot.ok {
    border-color: var(--_success);
  }
  .dot.failed {
    border: 4px solid var(--_error);
  }
  .dot.cancelled {
    border-radius: 1px;
  }
  .dot.busy {
    border-color: var(--_accent) var(--_accent) transparent;
    /* In steps: with no GPU, 60 frames a second slow down the server that is being waited for. */
    animation: spin 0.8s steps(8) infinite;
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
  [role='tooltip'] {
    inset: 0 auto auto 0;
    width: max-content;
    max-width: min(320px, 100vw - 8px);
    margin: 0;
    padding: 5px 8px;
    border: var(--_line);
    border-radius: var(--_radius);
    background: var(--_surface);
    box-shadow: 0 2px 8px #0003;
    font-size: var(--_small);
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
  @media (prefers-reduced-motion: reduce) {
    .dot.busy {
      animation: none;
    }
  }
  @media (forced-colors: active) {
    :host {
      --_accent: Highlight;
      --_muted: CanvasText;
    }
    .primary {
      border: 2px solid;
      background: ButtonFace;
      color: ButtonText;
    }
    button[aria-pressed='true'] {
      border: 2px solid Highlight;
    }
  }
`;
