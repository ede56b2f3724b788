import { css, html, nothing, type TemplateResult } from 'lit';
import { base64Size, type Block, readBlock, webUrl } from '../../../model/calls/content.js';
import { formatSize } from '../../../util/format.js';
import { icon } from '../icons.js';
import { codeStyles, smartTextView, valueView } from './code.js';
import { downloadButton } from './download.js';
import { lazily } from './lazy.js';

type Of<Kind extends Block['kind']> = Extract<Block, { kind: Kind }>;

export function caption(...facts: unknown[]): TemplateResult {
  return html`<p class="caption muted">${facts.filter(Boolean).join(' · ')}</p>`;
}

function decode(data: string): string | undefined {
  try {
    return atob(data);
  } catch {
    return undefined; // The caller shows the block raw, and says why.
  }
}

function fileNameOf({ uri, label, mimeType }: Of<'binary'>): string {
  return uri?.match(/[\w.-]+\.\w+$/)?.[0] ?? `${label}.${mimeType.match(/\/(\w+)/)?.[1] ?? 'bin'}`;
}

/** The browser could not decode the bytes, which is a finding and not a blank. */
function revealFault({ target }: Event): void {
  const media = target as Element;
  (media.closest('.zoom') ?? media).parentElement?.querySelector('[hidden]')?.removeAttribute('hidden');
}

function zoom({ currentTarget }: Event): void {
  const button = currentTarget as Element;
  button.setAttribute('aria-expanded', String(button.getAttribute('aria-expanded') === 'false'));
}

function binaryView(block: Of<'binary'>, raw: unknown): TemplateResult {
  const { label, data, uri, mimeType } = block;
  const bytes = decode(data);
  if (bytes === undefined) return html`${caption(`The server's ${label} is not valid base64`)}${valueView(raw)}`;
  const [, type, kind] = /^((image|audio)\/[\w.+-]+)/.exec(mimeType) ?? [];
  const source = `data:${type};base64,${data}`;
  const file = (): Blob => new Blob([Uint8Array.from(bytes, (char) => char.charCodeAt(0))]);
  return html`${caption(label, uri, mimeType, formatSize(base64Size(data)))}
    ${kind === 'image' ? html`<button class="zoom" aria-label="Full size" aria-expanded="false" @click=${zoom}><img src=${source} alt="From the server: ${mimeType}" @error=${revealFault} /></button>` : nothing}
    ${kind === 'audio' ? html`<audio controls src=${source} aria-label="Audio from the server" @error=${revealFault}></audio>` : nothing}
    <p class="muted" hidden>This browser cannot read the data as ${mimeType}.</p>
    ${downloadButton(fileNameOf(block), file)}`;
}

function linkView({ uri, name, description, mimeType }: Of<'link'>): TemplateResult {
  const href = webUrl(uri);
  return html`${caption('resource link', name, mimeType)}
    <p class="mono">
      ${href ? html`<a href=${href} target="_blank" rel="noopener noreferrer">${uri} ${icon('link')}</a>` : uri}
    </p>
    <p class="muted">${description}</p>`;
}

export const UNKNOWN_BLOCK = 'The server sent a block that is unknown or malformed';

export function blockView(raw: unknown): unknown {
  const block = readBlock(raw);
  switch (block.kind) {
    case 'text':
      if (block.uri !== undefined)
        return html`${caption('resource', block.uri, block.mimeType)}${smartTextView(block.text)}`;
      return block.text ? smartTextView(block.text) : caption('Empty text');
    case 'binary':
      return binaryView(block, raw);
    case 'link':
      return linkView(block);
    case 'unknown':
      return html`${caption(UNKNOWN_BLOCK)}${valueView(raw)}`;
  }
}

/** Content blocks. A bad one is shown raw, and hides no other. */
export function blocksView(blocks: unknown[]): unknown {
  return lazily({
    count: blocks.length,
    draw: (index) => html`<div class="block">${blockView(blocks[index])}</div>`,
    linesOf: (from, to) => (to - from) * 3,
  });
}

export const blockStyles = [
  codeStyles,
  css`
    .block {
      padding: 6px 10px;
      overflow-wrap: anywhere;
    }
    .block + .block,
    mcpi-lazy + mcpi-lazy > .block,
    mcpi-lazy + .block {
      border-top: 1px dashed var(--_border);
    }
    .caption {
      margin-bottom: 2px;
      font-size: var(--_small);
    }
    .block img,
    .block audio {
      display: block;
      max-width: 100%;
      max-height: 320px;
      margin: 4px 0;
    }
    .zoom {
      display: block;
      padding: 0;
      overflow: auto;
      border: 0;
      background: none;
      cursor: zoom-in;
    }
    .zoom[aria-expanded='true'] {
      cursor: zoom-out;
    }
    .zoom[aria-expanded='true'] > img {
      max-width: none;
      max-height: none;
    }
    /* Neither dark nor light ink is lost on it, where an image is transparent. */
    .block img {
      background: repeating-conic-gradient(#fff 0 25%, #bbb 0 50%) 0 0 / 16px 16px;
      forced-color-adjust: none;
    }
    .block a .icon {
      vertical-align: -3px;
    }
  `,
];
