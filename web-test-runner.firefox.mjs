import { chromeLauncher } from '@web/test-runner';
import { onPath } from './scripts/browser.mjs';
import config from './web-test-runner.config.mjs';

const executablePath = process.env.FIREFOX_PATH || onPath(['firefox', 'firefox-esr']);
if (!executablePath) throw new Error('Firefox was not found. Put it on PATH, or set FIREFOX_PATH.');

// The launcher is Puppeteer, which drives Firefox too.
export default {
  ...config,
  browsers: [chromeLauncher({ launchOptions: { browser: 'firefox', executablePath, args: [] } })],
};
