// The entry `/vscode`: the extension host's side of a webview that shows the elements.
import { realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type * as VSCode from 'vscode';
import type { HostMessage, WebviewEnvelope, WebviewMessage } from '../host/protocol.js';
import { coalesce } from '../util/coalesce.js';
import { messageOf } from '../util/errors.js';
import { aName, anArray, aString, Fields } from '../util/json/fields.js';
import { NodeFiles } from './node-files.js';
import { projectServersAndFaults } from './configs/project-servers.js';
import type { ServerConfig } from './servers/server-config.js';
import { isUrl } from './servers/server-words.js';
import { askInEditor, signInThroughEditor, watchConfigs } from './hosts/editor.js';
import { type PageConnection, ProjectHost } from './hosts/project-host.js';

const UNTRUSTED =
  'No server starts in Restricted Mode. To use this folder\'s servers, run "Workspaces: Manage Workspace Trust".';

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
 * Gives a webview a folder's servers and the inspector's files in it; its page calls `connectWebview`. Call this before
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
  const host = new ProjectHost(files, { watch: { all: watch }, signIn: signInThroughEditor(vscode, secrets) });
  let page: PageConnection | undefined;
  let listed: { isTrusted: boolean; configs: ServerConfig[] } | undefined;
  let closing: Promise<void> | undefined;

  const warn = (problem: unknown): void =>
    void vscode.window.showWarningMessage(`MCP inspector: ${messageOf(problem)}`);
  const ask = askInEditor(vscode);
  const post = (message: HostMessage): void =>
    void (closing ?? webview.postMessage({ mcpInspector: message }).then(undefined, warn));

  const readServers = coalesce(async () => {
    if (!page || closing) return;
    const { isTrusted } = vscode.workspace;
    // An untrusted config is not even read: it can prompt for secrets, and name any file as its `envFile`.
    const configs = isTrusted ? (given ?? (await projectServersAndFaults(files.root, { ask, warn }))) : [];
    // A new list restarts the page's servers, so it is sent only if it differs.
    if (closing || isDeepStrictEqual(listed, { isTrusted, configs })) return;
    listed = { isTrusted, configs };
    // An edited config is read again, so no file can outdate these.
    const shared = { kept: { readAt: Date.now(), entries: [] }, hasSiblings: configs.length > 1 };
    host.setServers(
      configs.map((config) => ({ ...config, ...shared })),
      isTrusted ? undefined : UNTRUSTED,
    );
  });
  const refresh = (): void => void readServers().catch(warn);

  async function receive(message: WebviewMessage): Promise<void> {
    if (message.type !== 'hello') return page?.receive(message);
    // After a reload, the page has forgotten its channels.
    page?.close();
    page = host.connect(post);
    await Promise.all([readServers(), files.removeLeftovers()]);
  }

  const dispose = (): Promise<void> => {
    for (const subscription of subscriptions.splice(0)) subscription.dispose();
    return (closing ??= host.close());
  };
  const subscriptions = [
    webview.onDidReceiveMessage((data: WebviewEnvelope<WebviewMessage> | null | undefined) => {
      if (data?.mcpInspector) receive(data.mcpInspector).catch(warn);
    }),
    view.onDidDispose(() => dispose().catch(warn)),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    ...(given ? [] : [watchConfigs(vscode, folder, refresh)]),
  ];
  return { dispose };
}
