import { cpSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readPolicy } from '../../model/policy/policy.js';
import { POLICY_PATH } from '../../model/product.js';
import type { StdioConfig } from '../servers/server-config.js';
import { policyText } from './project-policy.js';

function fixtureOf({ name, takenNames = [] }: StdioConfig, root: string): string | undefined {
  const text = policyText(root);
  const { scratch, fault } = readPolicy(text);
  // A server that lacks its data would give wrong answers.
  if (fault && text?.includes('fixture'))
    throw new Error(`The server was not started, since it may need a fixture. ${fault}`);
  // A server without a configured name reports its name only once it runs.
  const mayMatch = (key: string): boolean => key === (name ?? key) && !takenNames.includes(key);
  const [fixture, other] = [...scratch].flatMap(([key, entry]) => (mayMatch(key) && entry.fixture) || []);
  if (other) throw new Error(`${POLICY_PATH} has several fixtures. Say with --name which server this is.`);
  return fixture;
}

/** Copies the fixture that the policy gives a server, if any, into a new run folder. */
export function copyFixture(config: StdioConfig, folder: string): void {
  const { root } = config;
  const fixture = root && fixtureOf(config, root);
  if (!fixture) return;
  const source = join(root, fixture);
  const found = statSync(source, { throwIfNoEntry: false });
  if (!found) throw new Error(`The fixture "${fixture}", named in ${POLICY_PATH}, is not in the project.`);
  // The files' times are not kept, since they differ between checkouts.
  // A copied link would lead a write to the real file. Without a filter, some versions of Node copy links all the same.
  const options = { recursive: true, dereference: true, filter: () => true };
  cpSync(source, found.isDirectory() ? folder : join(folder, basename(source)), options);
}
