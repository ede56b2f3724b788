import type { StoredDefinition, Tool } from '../model/types.js';

/** What a server offered when it was last asked. */
export interface LastListing {
  /** What the server was called then. */
  name: string;
  listedAt: number;
  tools: Tool[];
  /** Its tools as the user last acknowledged them. The same array as `tools` if nothing has changed since. */
  seen: Tool[];
}

export interface ListingToKeep extends Pick<LastListing, 'name' | 'listedAt'> {
  /** The list, and then its tools. */
  definitions: [StoredDefinition, ...StoredDefinition[]];
  /** The user has no change left to acknowledge. */
  isSeen: boolean;
}

/** The latest tool list of each server, by a key that tells the server from every other. */
export interface KnownToolsStore {
  read(key: string): Promise<LastListing | undefined>;
  keep(key: string, listing: ListingToKeep): Promise<void>;
}
