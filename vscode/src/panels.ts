import { hostWebview } from 'mcp-inspector-elements/vscode';
import * as vscode from 'vscode';
import { pageHtml } from './page-html.js';

export const VIEW_TYPE = 'mcpInspector.panel';

async function chooseFolder(resource: unknown): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const owner = resource instanceof vscode.Uri ? vscode.workspace.getWorkspaceFolder(resource) : undefined;
  if (owner || folders.length === 1) return owner ?? folders[0];
  if (!folders.length) throw new Error('Open a folder first. The inspector uses its servers, and keeps records in it.');
  return vscode.window.showWorkspaceFolderPick({ placeHolder: 'Which folder has the servers to inspect?' });
}

/** The open panels: at most one for each workspace folder. */
export class Panels {
  private readonly byFolder = new Map<string, { panel: vscode.WebviewPanel; host: { dispose(): Promise<void> } }>();

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** `resource` is a file or folder of the workspace, when the command came from a menu. */
  async open(resource: unknown): Promise<void> {
    const folder = await chooseFolder(resource);
    if (!folder) return;
    const existing = this.byFolder.get(folder.uri.toString());
    if (existing) return existing.panel.reveal();
    // The page is the MCP client, so a call would end with it.
    const options = { retainContextWhenHidden: true };
    this.fill(vscode.window.createWebviewPanel(VIEW_TYPE, 'MCP Inspector', vscode.ViewColumn.Active, options), folder);
  }

  /** Takes over a panel that VS Code brought back after a restart. */
  restore(panel: vscode.WebviewPanel, folderUri: string | undefined): void {
    const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.toString() === folderUri);
    if (folder && !this.byFolder.has(folder.uri.toString())) this.fill(panel, folder);
    else panel.dispose();
  }

  close(folder: vscode.WorkspaceFolder): void {
    this.byFolder.get(folder.uri.toString())?.panel.dispose();
  }

  /** Leaves the panels open, so that VS Code restores them. */
  async stopServers(): Promise<void> {
    await Promise.all([...this.byFolder.values()].map(({ host }) => host.dispose()));
  }

  private fill(panel: vscode.WebviewPanel, folder: vscode.WorkspaceFolder): void {
    const { extensionUri, secrets } = this.context;
    const { webview } = panel;
    const key = folder.uri.toString();
    const watch = vscode.workspace.getConfiguration('mcpInspector', folder.uri).get<boolean>('watch');
    try {
      this.byFolder.set(key, { panel, host: hostWebview(vscode, panel, { folder: folder.uri, secrets, watch }) });
    } catch (error) {
      panel.dispose();
      throw error;
    }
    panel.onDidDispose(() => this.byFolder.delete(key));
    const media = vscode.Uri.joinPath(extensionUri, 'media');
    const isAlone = vscode.workspace.workspaceFolders?.length === 1;
    panel.title = isAlone ? 'MCP Inspector' : `MCP Inspector: ${folder.name}`;
    webview.options = { enableScripts: true, localResourceRoots: [media] };
    webview.html = pageHtml(webview.asWebviewUri(media).toString(), key);
  }
}
