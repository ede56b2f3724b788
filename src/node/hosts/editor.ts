import type * as VSCode from 'vscode';
import type { SignInHost } from '../oauth/sign-in.js';
import type { AskInput } from '../configs/config-inputs.js';
import { PROJECT_CONFIGS } from '../configs/config-rules.js';

/** The `vscode` module. It is handed in, since only an extension can import it. */
export type Editor = typeof VSCode;

/** Asks for a config's `${input:id}`. An answer is kept in memory, so that an edit of the config asks nothing twice. */
export function askInEditor({ window }: Editor): AskInput {
  const answers = new Map<string, string>();
  return async (input) => {
    const { id, description = id, password, options } = input;
    const key = JSON.stringify(input);
    // The panel takes the focus as it loads, which would dismiss the prompt.
    const common = { title: `MCP inspector: ${id}`, ignoreFocusOut: true };
    const answer =
      answers.get(key) ??
      (await (options
        ? window.showQuickPick(options, { ...common, placeHolder: description })
        : window.showInputBox({ ...common, prompt: description, password, value: input.default })));
    if (answer !== undefined) answers.set(key, answer);
    return answer;
  };
}

export function signInThroughEditor({ env }: Editor, storage?: VSCode.SecretStorage): SignInHost {
  return {
    storage,
    async openBrowser(url) {
      // A `Uri` would encode the query again. VS Code also takes text, though its types do not say so.
      if (!(await env.openExternal(url as unknown as VSCode.Uri))) throw new Error('The sign-in page was not opened.');
    },
  };
}

/** Calls back when one of the folder's MCP configs may have changed. */
export function watchConfigs(editor: Editor, folder: VSCode.Uri, onChange: () => void): VSCode.Disposable {
  const watcher = editor.workspace.createFileSystemWatcher(
    new editor.RelativePattern(folder, `{${PROJECT_CONFIGS.join()}}`),
  );
  watcher.onDidCreate(onChange);
  watcher.onDidChange(onChange);
  watcher.onDidDelete(onChange);
  return watcher;
}
