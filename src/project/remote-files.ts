import type { FileRequest, Launch } from '../model/servers/bridge-protocol.js';
import type { FileStat, ProjectFiles, VersionedText } from './project-files.js';

/** `ProjectFiles` for a page whose host (the bridge, an editor) holds the folder. */
export function remoteFiles(
  { id, name, uri }: Launch['project'],
  send: (request: FileRequest) => Promise<unknown>,
  watch: ProjectFiles['watch'],
): ProjectFiles {
  const ask = async <T>(request: FileRequest): Promise<T | undefined> => ((await send(request)) ?? undefined) as T;
  return {
    id,
    name,
    uri,
    watch,
    secrets: {
      find: (texts) => send({ op: 'findSecrets', texts }) as Promise<string[]>,
      variables: () => send({ op: 'testVariables' }) as Promise<Record<string, string>>,
    },
    readVersioned: (path, known) => send({ op: 'readVersioned', path, known }) as Promise<VersionedText>,
    writeIfUnchanged: (path, text, version) => ask<string>({ op: 'writeIfUnchanged', path, text, version }),
    patchIfUnchanged: (path, patch, version) => ask<string>({ op: 'patchIfUnchanged', path, patch, version }),
    readConflict: (path) => send({ op: 'readConflict', path }) as Promise<string[]>,
    read: (path) => ask<string>({ op: 'read', path }),
    write: (path, text) => ask<void>({ op: 'write', path, text }),
    list: async (path) => (await ask<string[]>({ op: 'list', path })) ?? [],
    remove: (path) => ask<void>({ op: 'remove', path }),
    stat: (path) => ask<FileStat>({ op: 'stat', path }),
    async readBytes(path, offset, length) {
      const base64 = await ask<string>({ op: 'readBytes', path, offset, length });
      return base64 === undefined ? undefined : Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
    },
  };
}
