import { join } from 'node:path';
import { CHROME_ARGS, lightChromePath } from '../../../scripts/browser.mjs';
import { fromNpm } from '../install.mjs';
import { FAILS, read, write } from './calls.mjs';

// No name resolves, so nothing leaves the machine.
const ARGS = [...CHROME_ARGS, '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
const SESSION = `() => ({ startedAt: new Date().toISOString(), nonce: [...crypto.getRandomValues(new Uint8Array(8))].map((n) => n.toString(16).padStart(2, '0')).join(''), tabs: 1, sizes: [320, 768] })`;

export function install({ cache, site, version = '0.0.86' }) {
  const script = join(fromNpm(cache, '@playwright/mcp', version), 'cli.js');
  const roots = version < '0.0.86' ? [] : ['--ignore-roots'];
  const flags = ['--headless', '--isolated', '--no-sandbox', ...roots, '--config', 'playwright.json'];
  const places = ['--executable-path', lightChromePath(), '--allowed-origins', site];
  const setup = [write('browser_navigate', { url: `${site}/shop?setup` })];
  return {
    entry: ({ run }) => ({ command: [process.execPath, script, ...flags, ...places, '--output-dir', `${run}/output`] }),
    files: { 'playwright.json': { browser: { browserName: 'chromium', launchOptions: { args: ARGS } } } },
    isScratch: true,
    bugsPerCall: 5,
    calls: [
      read('browser_take_screenshot', { type: 'png', scale: 'css' }),
      write('browser_navigate', { url: `${site}/shop` }),
      write('browser_navigate', { url: `${site}/noisy` }),
      write('browser_tabs', { action: 'new', url: `${site}/status` }),
      write('browser_evaluate', { function: SESSION }),
      write('browser_click', { element: 'Order', target: 'e99' }, FAILS),
      read('browser_snapshot', {}, { setup }),
      read('browser_take_screenshot', { type: 'jpeg', scale: 'css' }, { setup }),
    ],
  };
}
