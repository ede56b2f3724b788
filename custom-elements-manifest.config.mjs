/** They show the project's files, which no server limits. */
const UNSCOPED = ['mcp-sync', 'mcp-tests'];

/** Keeps the manifest to the public surface: documented tags, without their private and protected members. */
const publicOnly = {
  name: 'public-only',
  packageLinkPhase({ customElementsManifest: manifest }) {
    for (const module of manifest.modules) {
      module.declarations = module.declarations.filter(({ tagName }) => tagName?.startsWith('mcp-'));
      for (const element of module.declarations) {
        element.members = element.members?.filter((member) => member.description && !member.privacy && !member.static);
        element.events = element.events?.filter(({ description }) => description);
        delete element.superclass;
        if (!UNSCOPED.includes(element.tagName)) continue;
        element.members = element.members.filter(({ name }) => name !== 'serverName');
        element.attributes = element.attributes.filter(({ name }) => name !== 'server-name');
      }
    }
    const declarations = manifest.modules.flatMap((module) => module.declarations);
    for (const { members = [], attributes = [], events = [] } of declarations) {
      for (const part of [...members, ...attributes, ...events]) delete part.inheritedFrom;
    }
    declarations.sort((a, b) => a.tagName.localeCompare(b.tagName));
    const exports = declarations.flatMap(({ name, tagName }) => [
      { kind: 'js', name, declaration: { name } },
      { kind: 'custom-element-definition', name: tagName, declaration: { name } },
    ]);
    manifest.modules = [{ kind: 'javascript-module', path: 'dist/lib/index.js', declarations, exports }];
  },
};

export default { globs: ['src/components/**/*.ts'], litelement: true, packagejson: false, plugins: [publicOnly] };
