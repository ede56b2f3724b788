import { ServerHttp } from '../http/server-http.js';
import { showPage } from '../oauth/show-page.js';
import { LineSplitter } from '../servers/lines.js';
import { describeServer, type HttpConfig } from '../servers/server-config.js';
import { GRACE_MS } from '../servers/process-tree.js';
import { STOP_SIGNALS } from '../system.js';
import { endedBy, type Ending } from './ending.js';
import { HttpRelay } from './http-relay.js';
import type { Recorder } from './recorder.js';
import { warnOnce } from './warn.js';

/** How long the next reply is waited for once the agent has closed our input. */
const LAST_REPLIES_MS = 10_000;

async function openBrowser(url: string): Promise<void> {
  warnOnce(`The server needs you to sign in: ${url}`);
  await showPage(url);
}

/** Joins this process's stdio to an HTTP server, until the agent leaves. */
export async function relayHttp(config: HttpConfig, recorder: Recorder): Promise<Ending> {
  let end!: (ending: Ending) => void;
  const ended = new Promise<Ending>((resolve) => (end = resolve));
  let lastReplies: NodeJS.Timeout | undefined;
  const http = new ServerHttp(config, { openBrowser });
  const relay = new HttpRelay(http, {
    label: describeServer(config).label,
    toAgent(text) {
      const line = Buffer.from(text);
      process.stdout.write(line);
      recorder.addSecrets(http.tokens);
      recorder.record('server', line);
      lastReplies?.refresh();
    },
    failed: (...fault) => recorder.failed(...fault),
    warn: warnOnce,
    ready: () => new Promise((resolve) => recorder.whenReady(resolve)),
  });
  let stopped: Ending | undefined;
  const finish = (): void => end(stopped ?? { code: 0, reason: 'The agent disconnected before the server replied.' });
  const lines = new LineSplitter((line) => {
    recorder.record('client', Buffer.from(`${line}\n`));
    relay.fromAgent(line);
  });
  process.stdin.on('data', (chunk: Buffer) => lines.push(chunk));
  recorder.pace(process.stdin);
  process.stdin.on('end', () => {
    lines.flush();
    lastReplies = setTimeout(finish, LAST_REPLIES_MS);
    void relay.drained().then(finish);
  });
  process.stdin.on('error', finish);
  process.stdout.on('error', finish);
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      stopped ??= endedBy(signal, `The tap was stopped by ${signal}.`);
      process.stdin.destroy();
      // SIGKILL may be next.
      recorder.flush();
      setTimeout(finish, GRACE_MS);
      void relay.drained().then(finish);
    });
  }

  const ending = await ended;
  recorder.flush();
  await relay.close();
  return ending;
}
