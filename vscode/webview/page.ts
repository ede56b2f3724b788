import { connectWebview } from 'mcp-inspector-elements/vscode/webview';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; setState(state: unknown): void };

// Otherwise the MCP client's zod tries `eval` once, and the page's policy logs a violation.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });

const vscode = acquireVsCodeApi();
// VS Code hands this back when it restores the panel.
vscode.setState({ folder: document.body.dataset.folder });

const panel = document.createElement('mcp-inspector');
panel.inspector = await connectWebview(vscode);
document.querySelector('main')?.append(panel);
