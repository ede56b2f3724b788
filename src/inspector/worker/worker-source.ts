/**
 * `worker.ts` as the text of a script. A build puts all of its code here (`scripts/inline-worker.mjs`), since a worker
 * cannot start from a file on another origin, as on a CDN or in a webview. Unbuilt sources import it.
 */
export const WORKER_SOURCE: string = `import(${JSON.stringify(import.meta.url.replace('worker-source', 'worker'))});`;
