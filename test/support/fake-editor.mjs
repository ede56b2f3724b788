import { EventEmitter } from 'node:events';

/** The few parts of VS Code that `hostWebview` uses, with what a test needs to play the user. */
export function fakeEditor({ isTrusted = true, answer, openExternal } = {}) {
  const events = new EventEmitter();
  const on = (name) => (listener) => {
    events.on(name, listener);
    return { dispose: () => events.off(name, listener) };
  };
  const warnings = [];
  const prompts = [];
  const vscode = {
    Uri: { parse: (url) => new URL(url) },
    RelativePattern: class {},
    env: { openExternal },
    window: {
      showWarningMessage: async (message) => void warnings.push(message),
      showInputBox: async (options) => (prompts.push(options), answer),
    },
    workspace: {
      isTrusted,
      onDidGrantWorkspaceTrust: on('trust'),
      createFileSystemWatcher: () => ({
        onDidCreate: on('create'),
        onDidChange: on('change'),
        onDidDelete: on('delete'),
        dispose: () => ['create', 'change', 'delete'].forEach((name) => events.removeAllListeners(name)),
      }),
    },
  };
  /** Everything that the host has posted. */
  const posted = [];
  const panel = {
    onDidDispose: on('dispose'),
    webview: {
      onDidReceiveMessage: on('from page'),
      async postMessage(message) {
        // As in VS Code, only JSON gets across.
        posted.push(JSON.parse(JSON.stringify(message)));
        return events.emit('to page', posted.at(-1));
      },
    },
  };
  function grantTrust() {
    vscode.workspace.isTrusted = true;
    events.emit('trust');
  }
  return { vscode, panel, events, warnings, prompts, posted, grantTrust };
}
