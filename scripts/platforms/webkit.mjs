import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onPath } from '../browser.mjs';

const NEEDS = 'Debian has them: apt-get install webkit2gtk-driver xvfb xauth';
const START_MS = 60_000;

/** WebDriver's codes for the keys that are no character. */
const KEYS = {
  Backspace: '\uE003',
  Tab: '\uE004',
  Enter: '\uE006',
  Shift: '\uE008',
  Control: '\uE009',
  Alt: '\uE00A',
  Escape: '\uE00C',
  End: '\uE010',
  Home: '\uE011',
  ArrowLeft: '\uE012',
  ArrowUp: '\uE013',
  ArrowRight: '\uE014',
  ArrowDown: '\uE015',
  Delete: '\uE017',
};

function stroke(type, key) {
  const value = [...key].length === 1 ? key : KEYS[key];
  if (!value) throw new Error(`The key ${key} is not in KEYS, in ${import.meta.filename}.`);
  return { type, value };
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A launcher for @web/test-runner: WebKitGTK's MiniBrowser, over WebDriver, on a display of its own. */
export class WebKitLauncher {
  name = 'WebKit';
  type = 'webdriver';
  concurrency = 1;
  #address;
  #group;
  #session;
  #active;

  async initialize() {
    if (!onPath(['WebKitWebDriver']) || !onPath(['xvfb-run']))
      throw new Error(`This suite needs WebKitWebDriver and xvfb-run. ${NEEDS}`);
    const port = await freePort();
    this.#address = `http://127.0.0.1:${port}`;
    const driver = ['WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`];
    this.#group = spawn('xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1280x1024x24', ...driver], {
      detached: true,
      stdio: 'ignore',
      // There is no graphics card, and imitating one is slow.
      env: { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: '1' },
    }).pid;
    process.once('exit', () => this.stop());
    for (const deadline = Date.now() + START_MS; ; await sleep(200)) {
      try {
        return await this.#send('GET', '/status');
      } catch (cause) {
        if (Date.now() > deadline) throw new Error('WebKitWebDriver did not start.', { cause });
      }
    }
  }

  /** The whole group, since a page's process can outlive the driver. */
  async stop() {
    if (this.#group) process.kill(-this.#group, 'SIGTERM');
    this.#group = undefined;
  }

  /** Each file gets a new browser, so that one that hangs fails alone. */
  async startSession(id, url) {
    this.#active = id;
    // Short tests end before their page has loaded, and closing the browser would fail the wait for that.
    const capabilities = { alwaysMatch: { pageLoadStrategy: 'none' } };
    const { sessionId } = await this.#send('POST', '/session', { capabilities });
    this.#session = `/session/${sessionId}`;
    await this.#send('POST', `${this.#session}/url`, { url });
  }

  async stopSession() {
    const session = this.#session;
    this.#active = this.#session = undefined;
    if (session) await this.#send('DELETE', session);
    return {};
  }

  isActive(id) {
    return this.#active === id;
  }

  getBrowserUrl() {
    return this.#send('GET', `${this.#session}/url`);
  }

  /** As much of Puppeteer's page as `test/support/input-plugin.mjs` uses. */
  getPage() {
    const act = (actions) =>
      this.#send('POST', `${this.#session}/actions`, { actions: [{ type: 'key', id: 'keyboard', actions }] });
    return {
      keyboard: {
        down: (key) => act([stroke('keyDown', key)]),
        up: (key) => act([stroke('keyUp', key)]),
        type: (text) =>
          act(
            [...text]
              .map((key) => (key === '\n' ? 'Enter' : key))
              .flatMap((key) => [stroke('keyDown', key), stroke('keyUp', key)]),
          ),
      },
    };
  }

  async #send(method, path, body) {
    const response = await fetch(this.#address + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKitWebDriver: ${value.error}. ${value.message}`);
    return value;
  }
}
