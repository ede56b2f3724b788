import { getInspector } from '../src/index.js';
import { connectBridge, takeToken } from '../src/inspector/hosts/bridge-client.js';
import { syncOf } from '../src/inspector/sync/sync.js';
import { inPageServer } from './in-page-server.js';
import { tellStory } from './story.js';

const inspector = getInspector();

// From `npm start` the sample is a real process and the project is linked. As static files it runs in the page.
if (document.documentElement.hasAttribute('data-bridge')) {
  connectBridge(inspector);
  // After the first sync, so that the story never overrides what the records file says of it.
  const synced = new Promise<void>((resolve) =>
    inspector.use(syncOf).subscribe(({ status }) => status === 'synced' && resolve()),
  );
  synced.then(() => tellStory(inspector)).catch(reportError);
  // A link that opens in a new tab takes nothing of this tab's storage along.
  for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a')) link.hash = `token=${takeToken()}`;
} else {
  inspector.connect({ name: 'sample-shop', transport: inPageServer }).catch(reportError);
  tellStory(inspector).catch(reportError);
}
