// The script of the page that `open` serves.
import './index.js';
import { reviewingOf } from './inspector/reviews/reviewing.js';
import { connectBridge } from './inspector/hosts/bridge-client.js';
import { projectStore } from './inspector/hosts/project-store.js';
import type { FolderFingerprint } from './host/protocol.js';

const IDLE_MS = 10_000;

for (const main of document.querySelectorAll('main')) {
  const { project: id = '', fingerprint = '' } = main.dataset;
  const store = projectStore({ id, fingerprint: JSON.parse(fingerprint) as FolderFingerprint });
  const panel = document.createElement('mcp-inspector');
  panel.setAttribute('store', store);
  main.append(panel);
  connectBridge(panel.inspector, (project) => projectStore(project) === store);
}

/** Once `open` stops no chunk can be fetched, yet the tab must still show its history. */
function fetchHistoryCode(): void {
  // A failure shows when the view is opened.
  void Promise.allSettled([
    import('./components/history/all-calls.js'),
    import('./components/history/record/record-detail.js'),
    import('./components/history/tool-sections.js'),
    import('./inspector/imports/import-export.js'),
    // Reading calls, even none, fetches the store's code for records.
    ...[...document.querySelectorAll('mcp-inspector')].map(({ inspector }) => inspector.use(reviewingOf).loadAll([])),
  ]);
}

for (const type of ['pointerdown', 'keydown']) addEventListener(type, fetchHistoryCode, { once: true });
setTimeout(fetchHistoryCode, IDLE_MS);
