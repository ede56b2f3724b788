import * as vscode from 'vscode';
import { stringifyJson } from '../../src/util/json/json.js';
import { recordsTool } from '../../src/project/records-file/query.js';
import { offerAgent } from './agent-provider.js';
import { Panels, VIEW_TYPE } from './panels.js';
import { workspaceRecords } from './workspace-records.js';

let panels: Panels | undefined;

const recordsLanguageModelTool: vscode.LanguageModelTool<unknown> = {
  prepareInvocation: () => ({ invocationMessage: 'Reading the calls that you rated in the MCP inspector' }),
  async invoke({ input }) {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    const report = await workspaceRecords(
      folders.map(({ uri }) => uri.fsPath),
      input,
      vscode.workspace.isTrusted,
    );
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(stringifyJson(report))]);
  },
};

export function activate(context: vscode.ExtensionContext): void {
  const all = (panels = new Panels(context));
  context.subscriptions.push(
    vscode.commands.registerCommand('mcpInspector.open', (resource?: unknown) => all.open(resource)),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel, state?: { folder?: string }) => all.restore(panel, state?.folder),
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => removed.forEach((folder) => all.close(folder))),
    vscode.lm.registerTool(recordsTool.name, recordsLanguageModelTool),
    ...offerAgent(context),
  );
}

export async function deactivate(): Promise<void> {
  await panels?.stopServers();
}
