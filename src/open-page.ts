// The script of the page that `open` serves.
import './index.js';
import { connectBridge } from './inspector/hosts/bridge-client.js';
import { projectStore } from './inspector/hosts/project-store.js';
import type { FolderFingerprint } from './host/protocol.js';
import { Chunk } from './components/base/chunk.js';
import { features } from './features.js';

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
function fetchAllCode(): void {
  Chunk.loadAll();
  // A failure shows when the feature is used.
  void Promise.allSettled(Object.values(features).map((load) => load()));
}

for (const type of ['pointerdown', 'keydown']) addEventListener(type, fetchAllCode, { once: true });
setTimeout(fetchAllCode, IDLE_MS);
