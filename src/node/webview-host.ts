// The entry `/vscode`: the extension host's side of a webview that shows the elements.
import { realpathSync } from 'node:fs';
import type * as VSCode from 'vscode';
import { messageOf } from '../util/errors.js';
import { aName, anArray, aString, Fields } from '../util/json/fields.js';
import { type PageMessage, unwrap, wrap } from '../transport/links/webview-messages.js';
import { NodeFiles } from './node-files.js';
import { projectServersAndFaults } from './configs/project-servers.js';
import type { ServerConfig } from './servers/server-config.js';
import { isUrl } from './servers/server-words.js';
import { askInEditor, signInThroughEditor, watchConfigs } from './webview/editor.js';
import { PageHost } from './webview/page-host.js';

export interface WebviewHostOptions {
  /** The project: its MCP configs name the servers, and its records file is kept in step. */
  folder: VSCode.Uri;
  /** `context.secrets`, for OAuth tokens. Without it they are kept in memory. */
  secrets?: VSCode.SecretStorage;
  /** Restarts a server when its source is saved, and reruns its flags. Without it, only where `dev.watch` asks. */
  watch?: boolean;
  /** Servers to offer in place of those in the folder's configs. `cwd` defaults to the folder. */
  servers?: (
    | { name: string; command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
    | { name: string; url: string; headers?: Record<string, string> }
  )[];
}

function checkServers(servers: NonNullable<WebviewHostOptions['servers']>, root: string): ServerConfig[] {
  return servers.map((server, index) => {
    const fields = new Fields(server, `servers[${index}]`);
    const name = fields.required('name', aName);
    if (servers.findIndex((other) => other.name === name) < index)
      throw new TypeError(`Two servers are called "${name}".`);
    if ('url' in server) {
      const url = fields.required('url', aString);
      if (!isUrl(url) || !URL.canParse(url)) throw new TypeError(`${fields.pathOf('url')} is not a valid http(s) URL.`);
      return { name, root, url, headers: server.headers };
    }
    const args = fields.optional('args', anArray)?.map(String) ?? [];
    return { name, root, command: fields.required('command', aName), args, env: server.env, cwd: server.cwd ?? root };
  });
}

/**
 * Lends a webview a folder's servers and the inspector's files in it; its page calls `connectWebview`. Call this before
 * setting the page's HTML. No server starts while the workspace is untrusted, and all stop when the view is disposed.
 * @param vscode The `vscode` module.
 * @returns A way to end it sooner, which resolves once the servers have stopped.
 */
export function hostWebview(
  vscode: typeof VSCode,
  view: VSCode.WebviewPanel | VSCode.WebviewView,
  { folder, secrets, servers, watch }: WebviewHostOptions,
): { dispose(): Promise<void> } {
  if (folder?.scheme !== 'file') throw new TypeError('folder must be the Uri of a folder on disk.');
  const { webview } = view;
  const files = new NodeFiles(realpathSync(folder.fsPath));
  const given = servers && checkServers(servers, files.root);
  let closing: Promise<void> | undefined;

  const warn = (problem: unknown): void =>
    void vscode.window.showWarningMessage(`MCP inspector: ${messageOf(problem)}`);
  const ask = askInEditor(vscode);
  const host = new PageHost({
    files,
    watch,
    signIn: signInThroughEditor(vscode, secrets),
    isTrusted: () => vscode.workspace.isTrusted,
    readServers: async () => given ?? projectServersAndFaults(files.root, { ask, warn }),
    post: (message) => void (closing ?? webview.postMessage(wrap(message)).then(undefined, warn)),
  });
  const refresh = (): void => void host.refresh().catch(warn);
  const dispose = (): Promise<void> => {
    for (const subscription of subscriptions.splice(0)) subscription.dispose();
    return (closing ??= host.close());
  };
  const subscriptions = [
    webview.onDidReceiveMessage((data: unknown) => {
      const message = unwrap<PageMessage>(data);
      if (message) host.receive(message).catch(warn);
    }),
    view.onDidDispose(() => dispose().catch(warn)),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    ...(given ? [] : [watchConfigs(vscode, folder, refresh)]),
  ];
  return { dispose };
}
