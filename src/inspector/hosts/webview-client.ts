import type { HostMessage, WebviewEnvelope, WebviewMessage } from '../../host/protocol.js';
import { appsOf } from '../apps/apps.js';
import { getInspector, type Inspector } from '../inspector.js';
import { HostClient } from './host-client.js';
import { projectStore } from './project-store.js';

/** What `acquireVsCodeApi()` returns. */
interface WebviewApi {
  postMessage(message: unknown): void;
}

let connected: Promise<Inspector> | undefined;

/**
 * Joins a webview to the `hostWebview` of its extension. Resolves with the inspector of the host's folder, which has
 * that folder's own store, syncs to it, and reaches its servers. Every call in a page gives the same one.
 * @param api What `acquireVsCodeApi()` returned.
 */
export function connectWebview(api: WebviewApi): Promise<Inspector> {
  if (typeof api?.postMessage !== 'function') {
    return Promise.reject(new TypeError('connectWebview needs the object that acquireVsCodeApi() returns.'));
  }
  return (connected ??= new Promise((resolve) => {
    const post = (message: WebviewMessage): void => api.postMessage({ mcpInspector: message });
    const client = new HostClient(post, (project) => {
      const inspector = getInspector(projectStore(project));
      // VS Code serves an extension's files to no frame. This is the blank page from which it starts every webview.
      inspector.use(appsOf).emptyPage = 'fake.html';
      resolve(inspector);
      return inspector;
    });
    addEventListener('message', ({ data, origin }: MessageEvent<WebviewEnvelope<HostMessage> | null>) => {
      // A frame that the page embeds can post here too.
      if (origin === window.origin && data?.mcpInspector) client.receive(data.mcpInspector);
    });
    post({ type: 'hello' });
  }));
}
