import { getInspector } from '../src/index.js';
import { connectBridge, takeToken } from '../src/inspector/hosts/bridge-client.js';
import { inPageServer } from './in-page-server.js';

// From `npm start` the sample is a real process and the project is linked. As static files it runs in the page.
if (document.documentElement.hasAttribute('data-bridge')) {
  connectBridge(getInspector());
  // A link that opens in a new tab takes nothing of this tab's storage along.
  for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a')) link.hash = `token=${takeToken()}`;
} else getInspector().connect({ name: 'sample-shop', transport: inPageServer }).catch(reportError);
