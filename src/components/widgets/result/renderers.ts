import { html } from 'lit';
import type { Server } from '../../../inspector/servers/server.js';
import { appUriOf } from '../../../model/definitions/app.js';
import type { CallWithBody, RecordOutput, Tool } from '../../../model/types.js';
import { Signal } from '../../../util/signals.js';
import { Chunk } from '../../base/chunk.js';
import { smartTextView } from './code.js';
import { outputView } from './output-view.js';

/** What a renderer is given. All but `result` are worked out only when they are read. */
export interface RenderedCall {
  result: CallWithBody;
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
  render(call: RenderedCall): unknown;
}

const CONTENT: ResultRenderer = {
  label: 'Content',
  rank: 0,
  accepts: () => true,
  render: ({ output }) => outputView(output),
};

const RAW: ResultRenderer = {
  label: 'Raw',
  rank: -1,
  accepts: ({ result: { body } }) => Boolean(body.result ?? body.error),
  render: ({ result: { body } }) => html`<div class="block">${smartTextView(body.result ?? body.error ?? '')}</div>`,
};

const APP: ResultRenderer = {
  label: 'App',
  rank: 10,
  accepts: (call) => call.result.body.result !== undefined && appUriOf(call.tool) !== undefined,
  chunk: new Chunk('app view', () => import('../app/app.js')),
  render(call) {
    const { server, tool, result } = call;
    return html`<mcpi-app .subject=${server && tool && { server, tool, result }}>${CONTENT.render(call)}</mcpi-app>`;
  },
};

/** Every renderer. A new one is added here. */
export const resultRenderers = new Signal<readonly ResultRenderer[]>([APP, CONTENT, RAW]);

/** The renderers that accept a call, best first. */
export function renderersFor(call: RenderedCall): ResultRenderer[] {
  return resultRenderers.value.filter((renderer) => renderer.accepts(call)).sort((a, b) => b.rank - a.rank);
}
