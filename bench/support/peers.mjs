// Installs and starts the other inspectors. They are no dependencies of this package.
import spawn from 'cross-spawn';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { findNode22 } from '../../scripts/node22.mjs';

export const PEERS = { '@modelcontextprotocol/inspector': '2.12.0', '@mcp-use/inspector': '20.3.10' };
const FOLDER = join(tmpdir(), 'mcp-inspector-elements-bench', 'peers');
const START_MS = 60_000;

export const inPeer = (name, path) => join(FOLDER, 'node_modules', name, path);
const run = (command, args, options) => spawn.sync(command, args, { encoding: 'utf8', ...options });

function isInstalled([name, version]) {
  const manifest = inPeer(name, 'package.json');
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
}

function install() {
  // npm writes the lock file last, so an install that was cut short is done again.
  const lock = join(FOLDER, 'package-lock.json');
  if (existsSync(lock) && Object.entries(PEERS).every(isInstalled)) return;
  console.error(`Installing the peers into ${FOLDER}`);
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: PEERS }));
  const flags = ['--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const { status, error, stderr } = run('npm', ['install', ...flags], { cwd: FOLDER });
  if (status !== 0) throw new Error(`Cannot install the peers: ${error?.message ?? stderr}`);
}

/** Installs the peers, and gives the Node, folder and environment to run one with. */
export function peerSetting(scope) {
  const node = findNode22('the peers');
  install();
  // A home of its own keeps it away from the user's settings and secrets.
  const home = scope.folder();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    DO_NOT_TRACK: '1',
    NO_COLOR: '1',
    MCP_INSPECTOR_SECRET_STORE: 'memory',
  };
  return { node, cwd: home, env };
}

/** Runs a peer's server until the scope ends, and returns the loopback origin that it prints. */
export async function startPeer(scope, args, variables) {
  const { node, cwd, env } = peerSetting(scope);
  const child = spawn(node, args, { cwd, env: { ...env, ...variables }, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  const stop = () => child.kill('SIGKILL');
  scope.after(() => (stop(), exited));
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const timer = setTimeout(stop, START_MS);
  try {
    for await (const line of createInterface(child.stdout)) {
      const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
      if (origin) return origin;
    }
    throw new Error(`${args[0]} printed no loopback URL. ${stderr}`);
  } finally {
    clearTimeout(timer);
    child.stdout.resume();
  }
}
