import { getInspector } from '../src/index.js';
import { connectBridge, wasOpenedByBridge } from '../src/inspector/hosts/bridge-client.js';
import { inPageServer } from './in-page-server.js';

// From `npm start` the sample is a real process and the project is linked. As static files it runs in the page.
if (wasOpenedByBridge()) connectBridge(getInspector());
else getInspector().connect({ name: 'sample-shop', transport: inPageServer }).catch(reportError);
