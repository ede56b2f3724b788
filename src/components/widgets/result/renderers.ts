import { html } from 'lit';
import type { Server } from '../../../inspector/servers/server.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import { appUriOf } from '../../../model/definitions/app.js';
import type { CallWithBody, RecordOutput, Tool } from '../../../model/types.js';
import { Signal } from '../../../util/signals.js';
import { Chunk } from '../../base/chunk.js';
import type { Part } from './parts/part.js';
import { markdownChunk, type ParsedResult } from './parsed-result.js';

/** What a renderer is given. All but `result` are worked out only when they are read. */
export interface RenderedCall {
  result: CallWithBody;
  reading: ParsedResult;
  /** Draws parts of `reading` lazily, with the search's marks. Until they are ready, it says so. */
  draw(parts: Part[] | undefined): unknown;
  /** The result, parsed. */
  readonly output: RecordOutput;
  /** The call's server and its tool's definition, if the page has them now. */
  readonly server?: Server;
  readonly tool?: Tool;
}

/** One way to show a result. */
export interface ResultRenderer {
  /** The name of its button. */
  label: string;
  /** Of the renderers that accept a result, the one with the highest rank shows it until the user picks another. */
  rank: number;
  accepts(call: RenderedCall): boolean;
  /** Fetched before the first `render`. It defines the element that `render` uses, which keeps this entry small. */
  chunk?: Chunk;
  /** It shows what `draw` gives, so the search box is offered. */
  isSearchable?: true;
  /** It has state of its own, so it stays, hidden, while another renderer is picked. It shows each new result first. */
  isKept?: true;
  render(call: RenderedCall): unknown;
}

const CONTENT: ResultRenderer = {
  label: 'Content',
  rank: 0,
  accepts: () => true,
  isSearchable: true,
  render: ({ reading, draw }) => draw(reading.content?.parts),
};

const TABLE: ResultRenderer = {
  label: 'Table',
  rank: -1,
  accepts: ({ reading }) => Boolean(reading.content?.tables.length),
  isSearchable: true,
  render: ({ reading, draw }) => draw(reading.content?.tables),
};

const MARKDOWN: ResultRenderer = {
  label: 'Markdown',
  rank: -2,
  accepts: ({ reading }) => Boolean(reading.content?.markdown.size),
  chunk: markdownChunk,
  isSearchable: true,
  render: ({ reading, draw }) => draw(reading.markdown),
};

const RAW: ResultRenderer = {
  label: 'Raw',
  rank: -3,
  accepts: ({ result: { body } }) => Boolean(body.result ?? body.error),
  isSearchable: true,
  render: ({ reading, draw }) => draw(reading.raw),
};

const APP: ResultRenderer = {
  label: 'App',
  rank: 10,
  isKept: true,
  accepts: (call) => call.result.body.result !== undefined && appUriOf(call.tool) !== undefined,
  chunk: new Chunk('app view', () => import('../app/app.js')),
  render(call) {
    const { server, tool, result } = call;
    return html`<mcpi-app .subject=${server && tool && { server, tool, result }}>${CONTENT.render(call)}</mcpi-app>`;
  },
};

/** Every renderer. A new one is added here. */
export const resultRenderers = new Signal<readonly ResultRenderer[]>([APP, CONTENT, TABLE, MARKDOWN, RAW]);

/** The renderers that accept a call, best first. Only a call that has ended is offered to them. */
export function renderersFor(call: RenderedCall): ResultRenderer[] {
  if (!hasEnded(call.result.call)) return [CONTENT];
  return resultRenderers.value.filter((renderer) => renderer.accepts(call)).sort((a, b) => b.rank - a.rank);
}
