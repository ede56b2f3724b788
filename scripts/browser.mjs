import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];
const isRoot = process.getuid?.() === 0;

export function onPath(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const installed = () => onPath(NAMES) ?? [...USUAL_PLACES, chromium.executablePath()].find(existsSync);

function install() {
  console.error('No Chrome or Chromium was found, so one is being installed. Set CHROME_PATH to use your own.');
  const run = (command, ...args) =>
    execFileSync(command, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  // The system's package brings the libraries that a browser needs, but only root can install it.
  if (isRoot && onPath(['apt-get'])) {
    try {
      run('apt-get', 'update', '-qq');
      run('apt-get', 'install', '-y', '-qq', 'chromium', 'chromium-headless-shell');
      if (installed()) return;
    } catch (error) {
      console.error(`apt-get failed (${error.message}). Trying Playwright's download.`);
    }
  }
  run(process.execPath, join(import.meta.dirname, '../node_modules/playwright-core/cli.js'), 'install', 'chromium');
}

/** The browser for tests: `CHROME_PATH`, else one on this machine, else one installed now. */
export function chromePath() {
  const { CHROME_PATH } = process.env;
  if (CHROME_PATH && !existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH is ${CHROME_PATH}, which does not exist.`);
  if (!CHROME_PATH && !installed()) install();
  return CHROME_PATH || installed();
}

/**
 * For tests that need no profile on disk. The headless shell opens a page for far less CPU, so it is used where it
 * is installed.
 */
export const lightChromePath = () => (!process.env.CHROME_PATH && onPath(['chromium-headless-shell'])) || chromePath();

export const CHROME_ARGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // Chromium refuses to start as root with its sandbox on.
  ...(isRoot ? ['--no-sandbox'] : []),
];
