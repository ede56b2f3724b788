import * as vscode from 'vscode';

/** The part of VS Code 1.101's API that is used here. The extension also runs on editors without it. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => { cwd?: vscode.Uri };
  lm: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): object[] },
    ): vscode.Disposable;
  };
}

/** Offers chat the `agent` server, one for each folder of a trusted workspace. */
export function offerAgent({ extensionUri, extension }: vscode.ExtensionContext): vscode.Disposable[] {
  const { lm, McpStdioServerDefinition } = vscode as unknown as McpApi;
  if (!lm.registerMcpServerDefinitionProvider || !McpStdioServerDefinition) return [];
  const program = vscode.Uri.joinPath(extensionUri, 'agent.mjs').fsPath;
  const { version } = extension.packageJSON as { version: string };
  const provideMcpServerDefinitions = (): object[] => {
    const { isTrusted, workspaceFolders = [] } = vscode.workspace;
    const folders = isTrusted ? workspaceFolders.filter(({ uri }) => uri.scheme === 'file') : [];
    return folders.map(({ name, uri }) => {
      const label = folders.length > 1 ? `MCP Inspector: ${name}` : 'MCP Inspector';
      const args = [program, '--root', uri.fsPath];
      const definition = new McpStdioServerDefinition(
        label,
        process.execPath,
        args,
        { ELECTRON_RUN_AS_NODE: '1' },
        version,
      );
      definition.cwd = uri;
      return definition;
    });
  };
  const changed = new vscode.EventEmitter<void>();
  return [
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    lm.registerMcpServerDefinitionProvider('mcpInspector.agent', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  ];
}
