import { createRequire } from 'node:module';

const LIT = /^(@lit\/reactive-element|lit-html)(?!\/is-server)(\/|$)/;
const DOM_SHIM = '@lit-labs/ssr-dom-shim';

/**
 * A Rollup plugin that takes Lit by its `node` export condition, so that importing the bundle with no DOM does not
 * throw. Those builds use the page's DOM where there is one. Nothing renders in Node, so their DOM shim is left out.
 */
export const litNodeBuilds = {
  name: 'lit-node-builds',
  resolveId(id, importer) {
    if (id === DOM_SHIM) return `\0${id}`;
    return LIT.test(id) ? createRequire(importer).resolve(id) : null;
  },
  load: (id) =>
    id === `\0${DOM_SHIM}` ? 'export class HTMLElement {} export const customElements = undefined;' : null,
};
