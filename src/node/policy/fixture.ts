import { cpSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readPolicy } from '../../model/policy/policy-file.js';
import { POLICY_PATH } from '../../model/product.js';
import { entryText } from '../configs/entry-text.js';
import type { ServerConfig, StdioConfig } from '../servers/server-config.js';
import { policyText } from './project-policy.js';

/** To make a server scratch, one edits its entry and the policy. The old entry would then get writes on real data. */
function refuseOldSettings({ kept, name }: StdioConfig, root: string): void {
  if (!kept || statSync(join(root, POLICY_PATH)).mtimeMs < kept.readAt) return;
  const [edited] = kept.entries.find(([file, text]) => entryText(file, name) !== text) ?? [];
  if (!edited) return;
  throw new Error(
    `${basename(edited)} and the policy were edited since this command read them, so the server may still point at real data. Restart the server in the panel, or else this command`,
  );
}

function fixtureOf(config: StdioConfig, root: string): string | undefined {
  const { name, takenNames = [] } = config;
  const text = policyText(root);
  const { scratch, fault } = readPolicy(text);
  // A server that lacks its data would give wrong answers.
  if (fault && text?.includes('fixture'))
    throw new Error(`The server was not started, since it may need a fixture. ${fault}`);
  // A server without a configured name reports its name only once it runs.
  const mayMatch = (key: string): boolean => key === (name ?? key) && !takenNames.includes(key);
  if ([...scratch.keys()].some(mayMatch)) refuseOldSettings(config, root);
  if (config.fixture) return config.fixture;
  const [fixture, other] = [...scratch].flatMap(([key, entry]) => (mayMatch(key) && entry.fixture) || []);
  if (other) throw new Error(`${POLICY_PATH} has several fixtures. Say with --name which server this is.`);
  return fixture;
}

const MOST_LISTED = 200;

/** The paths that a server's fixture puts in its run folder, the shallow ones first, without hidden ones. A folder's ends in "/". */
export function listFixture(config: ServerConfig): string[] {
  const { root } = config;
  const fixture = root && !('url' in config) && fixtureOf(config, root);
  if (!fixture) return [];
  const source = join(root, fixture);
  if (!statSync(source).isDirectory()) return [basename(source)];
  const paths = [''];
  for (const folder of paths) {
    if (paths.length > MOST_LISTED || (folder && !folder.endsWith('/'))) continue;
    const entries = readdirSync(join(source, folder), { withFileTypes: true }).filter(
      ({ name }) => !name.startsWith('.'),
    );
    paths.push(...entries.map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : '')).sort());
  }
  return paths.slice(1);
}

/** Copies the fixture that the policy gives a server, if any, into a new run folder. */
export function copyFixture(config: StdioConfig, folder: string): void {
  const { root } = config;
  const fixture = root && fixtureOf(config, root);
  if (!fixture) return;
  const source = join(root, fixture);
  const found = statSync(source, { throwIfNoEntry: false });
  if (!found)
    throw new Error(
      `The fixture "${fixture}", named in ${config.fixture ? 'the test' : POLICY_PATH}, is not in the project.`,
    );
  // The files' times are not kept, since they differ between checkouts.
  // A copied link would lead a write to the real file. Without a filter, some versions of Node copy links all the same.
  const options = { recursive: true, dereference: true, filter: () => true };
  cpSync(source, found.isDirectory() ? folder : join(folder, basename(source)), options);
}
