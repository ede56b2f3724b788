import type { CallHost, ProjectDescription } from '../../host/protocol.js';
import type { ProjectFiles } from '../../project/project-files.js';

/** `ProjectFiles` for a page whose host holds the folder. */
export function remoteFiles({ id, name, uri }: ProjectDescription, call: CallHost): ProjectFiles {
  return {
    id,
    name,
    uri,
    secrets: { find: (texts) => call('findSecrets', texts), variables: () => call('testVariables') },
    list: (path) => call('list', path),
    stat: (path) => call('stat', path),
    remove: (path) => call('remove', path),
    read: (path) => call('read', path),
    readConflict: (path) => call('readConflict', path),
    readVersioned: (path, known) => call('readVersioned', path, known),
    write: (path, text) => call('write', path, text),
    writeIfUnchanged: (path, text, version) => call('writeIfUnchanged', path, text, version),
    patchIfUnchanged: (path, patch, version) => call('patchIfUnchanged', path, patch, version),
    async readBytes(path, offset, length) {
      const base64 = await call('readBase64', path, offset, length);
      return base64 === undefined ? undefined : Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
    },
  };
}
