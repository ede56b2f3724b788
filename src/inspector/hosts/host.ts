import type { LaunchedServer, SourceNews } from '../../model/servers/bridge-protocol.js';
import type { ProjectFiles } from '../../project/project-files.js';
import type { HostedServer } from '../../transport/links/channel.js';
import { withReceipts } from '../../transport/links/pacing.js';
import type { Inspector } from '../inspector.js';
import { OtherProjectError, syncOf } from '../sync/sync.js';
import { serversOf } from '../servers/servers.js';
import type { Watching } from '../watch/watching.js';

/** What a host (the bridge, an editor) lends to a page. */
export interface Host {
  servers: (LaunchedServer & Pick<HostedServer, 'open' | 'sourceAge'>)[];
  files?: ProjectFiles;
}

function withWatching(inspector: Inspector, use: (watching: Watching) => void): void {
  import('../watch/watching.js').then(({ watchingOf }) => use(inspector.use(watchingOf))).catch(inspector.core.report);
}

export const takeSaves = (inspector: Inspector, news: SourceNews): void =>
  withWatching(inspector, (watching) => watching.take(news));

/** Takes on a host's servers, in place of those from an earlier call, and syncs to its folder. */
export async function attachHost(inspector: Inspector, { servers, files }: Host): Promise<void> {
  const pool = inspector.use(serversOf);
  if (servers.some(({ watch }) => watch)) withWatching(inspector, (watching) => watching.begin());
  const earlier = pool.all.filter(({ target }) => target.hosted);
  await Promise.all(earlier.map((server) => pool.remove(server)));
  const connecting = servers.map(({ name, onDemand, ...hosted }, index) => {
    const server = pool.add({ name, hosted: { ...hosted, index, open: withReceipts(hosted.open) } });
    return onDemand ? undefined : server.ready();
  });
  // Each of these shows its own failure, in the server's banner or in `<mcp-sync>`. A refused folder has no such place.
  const [synced] = await Promise.allSettled([
    files && inspector.use(syncOf).link(files, { isAutomatic: true }),
    ...connecting,
  ]);
  if (synced.status === 'rejected' && synced.reason instanceof OtherProjectError) throw synced.reason;
}
