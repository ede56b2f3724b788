import { publicUrl, urlSecrets } from '../../model/servers/redact.js';
import type { Tool } from '../../model/types.js';
import type { CachedToolList } from '../../store/known-tools.js';
import type { ServerTarget } from '../../transport/types.js';
import { stringifyJson } from '../../util/json/json.js';
import { batch, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { toolListOf } from '../../model/definitions/stored-definition.js';

export interface ToolsChange {
  before: Tool[];
  after: Tool[];
}

/**
 * The key of a server's cached tool list. There is none for a page's own transport, nor where secrets
 * decide what is listed: they are never stored, and other ones may be another user's.
 */
function keyOf({ name, url, headers = {}, authProvider, hosted }: ServerTarget): string | undefined {
  if (hosted) return JSON.stringify([name, hosted.kind, hosted.label, hosted.words]);
  if (!url || authProvider || Object.keys(headers).length || urlSecrets(String(url)).some(Boolean)) return undefined;
  return JSON.stringify([name, 'url', publicUrl(String(url))]);
}

const isSame = (a: unknown, b: unknown): boolean => a === b || stringifyJson(a) === stringifyJson(b);

/** One server's tools over time: those of the last visit, and what has changed since the user last looked. */
export class KnownTools {
  /** The cached list, until the server sends its own. It is only displayed: nothing is decided by it. */
  @tracked stored?: CachedToolList;
  /** The tools are no longer as they were first listed, or as the user last acknowledged them. */
  @tracked change?: ToolsChange;
  private latest?: Omit<CachedToolList, 'seen'>;
  private seen?: Tool[];
  private loading?: Promise<void>;
  private lastVisit?: CachedToolList;
  /** Set while listings are stored. */
  private key?: string;

  constructor(
    private readonly core: Core,
    private readonly target: ServerTarget,
  ) {}

  /** Starts caching lists, and loads the cached one. `onStored` runs if that arrives before the server's. */
  loadCached(onStored: (listing: CachedToolList) => void): void {
    const key = (this.key = this.core.isInMemory ? undefined : keyOf(this.target));
    if (!key || this.loading || this.latest) return;
    const { store, report } = this.core;
    const read = async (): Promise<void> => {
      const listing = await store.knownTools.read(key);
      if (!listing || !this.key) return;
      this.lastVisit = listing;
      if (!this.latest) batch(() => onStored((this.stored = listing)));
    };
    this.loading = read().catch(report);
  }

  /** Records the tools that the server, which is now called `name`, has just listed. */
  setListed(name: string, tools: Tool[]): void {
    this.latest = { name, tools, listedAt: Date.now() };
    this.stored = undefined;
    const compare = async (): Promise<void> => {
      await this.loading;
      // One that reports another name is another server at the same address.
      this.seen ??= this.lastVisit?.name === name ? this.lastVisit.seen : tools;
      await this.compareAndSave();
    };
    compare().catch(this.core.report);
  }

  /** Throws unless the server offers a tool as the stored list showed it. */
  assertUnchanged(shown: Tool): void {
    const { latest, lastVisit } = this;
    if (!latest) throw new Error(`Not sent. The server did not list its tools, so ${shown.name} may have changed.`);
    if (lastVisit && lastVisit.name !== latest.name)
      throw new Error(`Not sent. The server is now "${latest.name}", not "${lastVisit.name}".`);
    const listed = latest.tools.filter(({ name }) => name === shown.name);
    if (!listed.length) throw new Error(`Not sent. "${latest.name}" no longer offers ${shown.name}.`);
    if (!listed.some((tool) => isSame(tool, shown)))
      throw new Error(`Not sent. ${shown.name} has changed since it was stored. Check it, and execute it again.`);
  }

  acknowledge(): void {
    this.seen = this.latest?.tools;
    this.compareAndSave().catch(this.core.report);
  }

  /** For an erasure. Nothing is stored again until the server is next connected. */
  forget(): void {
    this.seen = this.latest?.tools;
    this.key = this.lastVisit = this.stored = this.change = undefined;
  }

  private async compareAndSave(): Promise<void> {
    const { latest, seen } = this;
    if (!latest || !seen) return;
    const { tools, ...facts } = latest;
    const isSeen = isSame(seen, tools);
    this.change = isSeen ? undefined : { before: seen, after: tools };
    if (!this.key) return;
    // A server with a key was given no secrets here, and a host has hidden its own.
    const definitions = toolListOf(tools, (text) => text);
    await this.core.store.knownTools.write(this.key, { ...facts, definitions, isSeen });
  }
}
