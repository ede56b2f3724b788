import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RUN_FOLDER_PREFIX } from '../../model/product.js';
import { copyFixture } from '../policy/fixture.js';
import { hasCode, UNWRITABLE } from '../system.js';
import { runningFolder } from './running.js';
import type { StdioConfig } from './server-config.js';

/** A config is read once but started many times, so it holds this until each start. It is absolute, as the folder is. */
const PLACEHOLDER = join(tmpdir(), `${RUN_FOLDER_PREFIX}XXXXXX`);

/** What a config's variables see, besides our own environment. */
export const RUN_VARIABLES = { MCP_INSPECTOR_RUN_DIR: PLACEHOLDER };

/** In the temporary folder, or else in the project. If neither can be written, a server that needs none still starts. */
function newFolder(root: string | undefined): string {
  const make = (parent: string): string => realpathSync(mkdtempSync(join(parent, RUN_FOLDER_PREFIX)));
  try {
    return make(tmpdir());
  } catch (error) {
    if (!hasCode(error, ...UNWRITABLE)) throw error;
    const parent = root && runningFolder(root);
    return parent ? make(parent) : PLACEHOLDER;
  }
}

/** Makes a new folder for one process of the server, with its fixture, and fills it in wherever the config names it. */
export function withRunFolder(config: StdioConfig): StdioConfig & { folder: string } {
  const { command, args, cwd, env = {} } = config;
  const folder = newFolder(config.root);
  try {
    copyFixture(config, folder);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
  const fill = (text: string): string => text.replaceAll(PLACEHOLDER, () => folder);
  const entries = Object.entries({ ...RUN_VARIABLES, ...env }).map(([name, value]) => [name, value && fill(value)]);
  return {
    folder,
    command: fill(command),
    args: args.map(fill),
    cwd: cwd && fill(cwd),
    env: Object.fromEntries(entries),
  };
}
