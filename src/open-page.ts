// The script of the page that `open` serves.
import './index.js';
import { connectBridge } from './inspector/bridge-client.js';

for (const panel of document.querySelectorAll('mcp-inspector')) connectBridge(panel.inspector);
