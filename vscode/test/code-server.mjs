// Real VS Code, in a browser, with a profile of its own.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, chromePath } from '../../scripts/browser.mjs';
import { eventually, tempFolder } from '../../test/support/cli.mjs';

const PATIENCE_MS = 120_000;
const SETTINGS = {
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
};

/** Installs the extension and the probe, and serves on loopback until the test ends. Resolves with the origin. */
async function serve(t, home, codeServer, vsix) {
  const env = {
    ...process.env,
    // conda-forge's launcher takes the Node beside it from PATH.
    PATH: dirname(codeServer) + delimiter + process.env.PATH,
    XDG_CONFIG_HOME: join(home, 'config'),
    XDG_DATA_HOME: join(home, 'data'),
    EXTENSIONS_GALLERY: '{}',
  };
  const profile = ['--user-data-dir', join(home, 'user'), '--extensions-dir', join(home, 'extensions')];
  execFileSync(codeServer, [...profile, '--install-extension', vsix], { env });
  const flags = '--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-proxy';
  const child = spawn(codeServer, [...profile, ...flags.split(' ')], { env, detached: true, stdio: 'pipe' });
  const exited = once(child, 'exit');
  t.after(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGTERM');
    await exited;
  });
  let output = '';
  for (const pipe of [child.stdout, child.stderr]) pipe.on('data', (chunk) => (output += chunk));
  const address = () => /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
  return eventually(() => address() ?? assert.fail(`code-server did not start. ${output}`), PATIENCE_MS);
}

export async function startEditor(t, codeServer, vsix) {
  const home = tempFolder({ 'user/User/settings.json': JSON.stringify(SETTINGS) });
  const probe = join(home, 'extensions/test.probe-1.0.0');
  cpSync(join(import.meta.dirname, 'probe'), probe, { recursive: true });
  // The workbench asks for things on the web that no setting turns off.
  const args = [...CHROME_ARGS, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const browser = await chromium.launch({ executablePath: chromePath(), args });
  t.after(() => browser.close());
  const origin = await serve(t, home, codeServer, vsix);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);

  /** Types into the open quick pick, and takes the entry that says `label`. */
  async function choose(text, label = text) {
    const entry = page.locator('.quick-input-list .monaco-list-row:visible').filter({ hasText: label }).first();
    // The palette does not show a command that arrives after it was last typed in.
    await eventually(async () => {
      await page.locator('.quick-input-box input').fill(text.slice(0, -1));
      await page.locator('.quick-input-box input').fill(text);
      await entry.waitFor({ timeout: 5000 });
    }, PATIENCE_MS);
    await entry.click({ noWaitAfter: true });
  }

  async function command(title) {
    // A key that is pressed while the workbench or a webview loads may be lost.
    await eventually(async () => {
      await page.keyboard.press('F1');
      await page.locator('.quick-input-box input').waitFor({ timeout: 5000 });
    }, PATIENCE_MS);
    await choose(`>${title}`, title);
  }

  return {
    page,
    choose,
    command,
    /** `target` is `{ folder }` or `{ workspace }`. */
    open: (target) =>
      // Now and then the workbench shows a workspace file without its folders, until it is loaded again.
      eventually(async () => {
        await page.goto(`${origin}/?${new URLSearchParams(target)}`);
        await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ timeout: 30_000 });
      }, PATIENCE_MS),
    async trust() {
      await command('Workspaces: Manage Workspace Trust');
      await page
        .locator('.workspace-trust-editor')
        .getByRole('button', { name: /^Trust\b/ })
        .first()
        .click();
      await page.locator('.workspace-trust-header.workspace-trust-trusted').waitFor();
      await page.keyboard.press('Escape');
    },
    /** The frame of the panel that belongs to a folder. */
    panel: (folder) =>
      eventually(async () => {
        for (const frame of page.frames()) {
          if (await frame.locator(`body[data-folder$="${folder}"] mcp-inspector`).count()) return frame;
        }
        assert.fail(`No panel shows ${folder}.`);
      }, PATIENCE_MS),
    /** Has another extension call `vscode.lm.invokeTool`. Gives `{ report }` or `{ error }`. */
    async invokeTool(input = {}, tool = 'inspector_records') {
      rmSync(join(probe, 'outcome.json'), { force: true });
      writeFileSync(join(probe, 'input.json'), JSON.stringify({ tool, input }));
      await command('Probe the records tool');
      const consent = page.locator('.monaco-dialog-box').getByRole('button', { name: /^(Yes|Allow)/ });
      return eventually(async () => {
        // The editor asks before it runs an MCP server's tool.
        if (await consent.count()) await consent.first().click();
        return JSON.parse(readFileSync(join(probe, 'outcome.json'), 'utf8'));
      }, PATIENCE_MS);
    },
  };
}
