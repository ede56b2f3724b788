import type { StoredDefinition, Tool } from '../model/types.js';

/** A server's cached tool list. */
export interface CachedToolList {
  /** The server's name at that time. */
  name: string;
  listedAt: number;
  tools: Tool[];
  /** Its tools as the user last acknowledged them. The same array as `tools` if nothing has changed since. */
  seen: Tool[];
}

export interface ToolListUpdate extends Pick<CachedToolList, 'name' | 'listedAt'> {
  /** The list, and then its tools. */
  definitions: [StoredDefinition, ...StoredDefinition[]];
  /** The user has no change left to acknowledge. */
  isSeen: boolean;
}

/** The latest tool list of each server, by a key that tells the server from every other. */
export interface KnownToolsStore {
  read(key: string): Promise<CachedToolList | undefined>;
  write(key: string, listing: ToolListUpdate): Promise<void>;
}
