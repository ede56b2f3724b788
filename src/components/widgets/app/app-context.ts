import type { McpUiHostContext, McpUiStyles } from '@modelcontextprotocol/ext-apps/app-bridge';
import { html, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { PRODUCT } from '../../../model/product.js';

export const MAX_HEIGHT = 2000;

const tint = (color: string): string => `color-mix(in srgb, var(${color}) 12%, var(--_bg))`;

/** The protocol's colours, from ours. Text, borders and backgrounds go together, or an app's own might clash. */
const COLORS: Record<string, string> = {
  'background-primary': 'var(--_bg)',
  'background-secondary': 'var(--_surface)',
  'background-tertiary': tint('--_fg'),
  'background-inverse': 'var(--_fg)',
  'background-info': tint('--_accent'),
  'background-danger': tint('--_error'),
  'background-success': tint('--_success'),
  'background-warning': tint('--_warning'),
  'text-primary': 'var(--_fg)',
  'text-secondary': 'var(--_muted)',
  'text-tertiary': 'var(--_muted)',
  'text-inverse': 'var(--_bg)',
  'text-info': 'var(--_accent)',
  'text-danger': 'var(--_error)',
  'text-success': 'var(--_success)',
  'text-warning': 'var(--_warning)',
  'border-primary': 'var(--_border)',
  'border-secondary': 'var(--_border)',
  'ring-primary': 'var(--_accent)',
};
const SCHEME = 'light-dark(black, white)';

// By script, since a strict policy refuses a `style` attribute.
const swatch = (color: string): TemplateResult =>
  html`<i ${ref((element) => (element as HTMLElement | undefined)?.style.setProperty('color', color))}></i>`;
const SWATCHES = [SCHEME, ...Object.values(COLORS)].map(swatch);

/** Hidden elements that resolve our colours. Each has a transition, whose end signals a change of theme. */
export function swatches(onChange: () => void): TemplateResult {
  return html`<code class="swatches" aria-hidden="true" @transitionend=${onChange}>${SWATCHES}</code>`;
}

/** The host context for an app: its theme and size. `root` holds the swatches. */
export function contextOf(root: Element | DocumentFragment, host: HTMLElement, timeZone?: string): McpUiHostContext {
  const holder = root.querySelector('.swatches') as HTMLElement;
  const [scheme, ...colors] = [...holder.children].map((element) => getComputedStyle(element).color);
  const variables = {
    ...Object.fromEntries(Object.keys(COLORS).map((name, index) => [`--color-${name}`, colors[index]])),
    '--font-sans': getComputedStyle(host).fontFamily,
    '--font-mono': getComputedStyle(holder).fontFamily,
  };
  return {
    theme: scheme === 'rgb(255, 255, 255)' ? 'dark' : 'light',
    styles: { variables: variables as McpUiStyles },
    displayMode: 'inline',
    availableDisplayModes: ['inline'],
    containerDimensions: { width: host.clientWidth, maxHeight: MAX_HEIGHT },
    locale: navigator.language,
    timeZone: timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    userAgent: `${PRODUCT.name}/${PRODUCT.version}`,
    platform: 'web',
  };
}
