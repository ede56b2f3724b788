// The entry `/vscode/webview`: the tags, and the page's side of `/vscode`.
import './index.js';

export { connectWebview } from './inspector/hosts/webview-client.js';
