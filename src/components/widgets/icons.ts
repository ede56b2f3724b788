import { html, type TemplateResult } from 'lit';

/** Strokes on a 16 px grid. */
const PATHS = {
  chevron: 'M6 4l4 4-4 4',
  close: 'M4 4l8 8M12 4l-8 8',
  check: 'M3 8.5l3.2 3L13 4.5',
  flag: 'M4 14V2.5h8.5L10.5 5.5l2 3H4',
  play: 'M5 3l8 5-8 5z',
  rerun: 'M13 8a5 5 0 1 1-1.6-3.7M12 1.5v3H9',
  copy: 'M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9',
  grip: 'M3.5 5h9M3.5 8h9M3.5 11h9',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
  info: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.2v.1',
  eye: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4',
  equals: 'M3.5 6h9M3.5 10h9',
  globe: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M2 8h12M8 2c-3.2 3.2-3.2 8.8 0 12M8 2c3.2 3.2 3.2 8.8 0 12',
  folder: 'M2 3.5h4.2L7.7 5H14v7.5H2z',
  download: 'M8 2.5V10M5 7.5l3 3 3-3M3 13.5h10',
  upload: 'M8 10.5V3M5 5.5l3-3 3 3M3 13.5h10',
  link: 'M7 3.5H3.5v9h9V9M9.5 3H13v3.5M13 3L7.5 8.5',
  up: 'M8 13V3M4 7l4-4 4 4',
  down: 'M8 3v10M4 9l4 4 4-4',
  maximise: 'M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3',
  restore: 'M3 6h3V3M10 3v3h3M13 10h-3v3M6 13v-3H3',
  test: 'M5.5 2.5h5M6.5 2.5v4L3 13.5h10L9.5 6.5v-4M4.8 10h6.4',
  plus: 'M8 3v10M3 8h10',
} as const;

export type IconName = keyof typeof PATHS;

/** Decoration: whatever holds it carries the name. */
export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

/** A button that shows only an icon. Its name is also its tooltip. */
export function iconButton(name: IconName, label: string, onClick: () => void): TemplateResult {
  return html`<button type="button" class="quiet square" aria-label=${label} data-tip=${label} @click=${onClick}>
    ${icon(name)}
  </button>`;
}
