import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const CLI = inRepo('dist/node/cli.js');
export const SAMPLE = inRepo('dist/node/sample-server.js');
export const EVERYTHING = inRepo('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
export const FILESYSTEM = inRepo('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

const folders = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })));

/** A temporary folder holding `files` (path: content). It is removed when the tests end. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-inspector-')));
  folders.push(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Retries `check` until it stops throwing, and returns its value. */
export async function eventually(check, timeoutMs = 20_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function runCli(args, options = {}, cli = CLI) {
  const child = spawn(process.execPath, [cli, ...args], { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

/** Starts a program that prints a URL, and stops it with Ctrl+C when the test ends. */
export async function startServing(t, command, args, options = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const exited = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGINT');
    // The second Ctrl+C ends the wait for a call that never answers.
    const again = setInterval(() => child.kill('SIGINT'), 1000);
    return (await exited.finally(() => clearInterval(again)))[0];
  };
  t.after(stop);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  for await (const line of createInterface(child.stdout)) {
    // Next.js puts a label in front.
    const [url] = /(?<=^|Local: +)http:\/\/.*/.exec(line) ?? [];
    if (url) return { url, child, stop, stderr: () => stderr };
  }
  throw new Error(`No URL was printed. ${stderr}`);
}

export const startOpen = (t, root, args = [], cli = CLI) =>
  startServing(t, process.execPath, [cli, 'open', '--no-open', '--root', root, ...args]);

/** A real SDK 1.x client on `agent`. */
export async function connectAgent(t, root, args = [], cli = CLI) {
  const client = new Client({ name: 'test-agent', version: '1.0.0' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, 'agent', '--root', root, ...args] }),
  );
  t.after(() => client.close());
  return client;
}

/** Calls one of `agent`'s tools and parses its answer. A tool error throws. */
export async function askAgent(client, name, input = {}) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
}
