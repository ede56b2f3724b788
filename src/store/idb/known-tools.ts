import type { KnownToolsStore, CachedToolList, ToolListUpdate } from '../known-tools.js';
import type { Database } from './database.js';
import type { Ledger } from './ledger.js';
import { metaOf, toolsOf } from './records.js';
import type { ReadTransaction } from './schema.js';

/** The servers that were listed longest ago are forgotten. */
const MAX_SERVERS = 50;

async function read(tx: ReadTransaction, key: string): Promise<CachedToolList | undefined> {
  const row = (await metaOf(tx, 'knownTools'))?.find((other) => other.key === key);
  if (!row) return undefined;
  const [tools, seen] = await Promise.all([toolsOf(tx, row.list), row.seen !== row.list && toolsOf(tx, row.seen)]);
  return { name: row.name, listedAt: row.listedAt, tools, seen: seen || tools };
}

async function write(ledger: Ledger, key: string, listing: ToolListUpdate): Promise<void> {
  const { name, listedAt, definitions, isSeen } = listing;
  const before = (await metaOf(ledger.tx, 'knownTools')) ?? [];
  const old = before.find((row) => row.key === key);
  const list = definitions[0].hash;
  // The stored one, since the user may have acknowledged the change in another tab.
  const seen = isSeen || !old ? list : old.seen;
  const after = [{ key, name, listedAt, list, seen }, ...before.filter((row) => row !== old)].slice(0, MAX_SERVERS);
  ledger.provideDefinitions(new Map(definitions.map((definition) => [definition.hash, definition])));
  for (const row of before) for (const hash of [row.list, row.seen]) ledger.moveReference(hash, undefined);
  for (const row of after) for (const hash of [row.list, row.seen]) ledger.moveReference(undefined, hash);
  await ledger.putMeta('knownTools', after);
}

export const knownToolsStoreOf = (db: Database): KnownToolsStore => ({
  read: (key) => db.read((tx) => read(tx, key)),
  write: (key, listing) => db.write((ledger) => write(ledger, key, listing)),
});
