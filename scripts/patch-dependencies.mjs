import { readFileSync } from 'node:fs';

const ZOD = /zod[\\/]v4[\\/]classic[\\/]schemas\.js$/;
const CLIENT = /@modelcontextprotocol[\\/]client[\\/]dist[\\/].*\.mjs$/;
const SCHEMAS = /@modelcontextprotocol[\\/]core[\\/]dist[\\/].*\.mjs$/;
const SDK = /@modelcontextprotocol[\\/]/;
/** Ends the id of a second copy of the client's module, which exports only the OAuth flow. */
const OAUTH_COPY = '?oauth';

const UNUSED_IN_ZOD = `jwt emoji guid uuid uuidv4 uuidv6 uuidv7 nanoid cuid cuid2 ulid base64 base64url xid ksuid ipv4
  ipv6 cidrv4 cidrv6 e164 time duration lowercase uppercase slugify multipleOf step prefault exactOptional exactPartial
  safeExtend keyof nonoptional required validateAsync safeEncode safeDecode safeEncodeAsync safeDecodeAsync`;
const UNUSED_IN_CLIENT = `callTool _callToolSteps _assertToolOutput _compileOutputValidator _resolveXMcpHeaderScan
  listTools listPrompts listResources listResourceTemplates _listAllPages _walkPages _excludeInvalidXMcpHeaderTools
  readResource _readResource subscribeResource unsubscribeResource getPrompt complete setLoggingLevel _freshness
  _serveFromCache _reportStoreError _deriveServerIdentity _setupListChangedHandlers _setupListChangedHandler finishAuth`;

const anyOf = (names) => `(?:${names.split(/\s+/).join('|')})`;
const methods = (names) => new RegExp(`^(\\t| {4})(?:async )?${anyOf(names)}\\(.*\\) \\{\\n[^]*?^\\1\\},?\\n`, 'gm');

/** Each takes code off the way to the tool list, and stays only while it saves over 3 kB gzipped there. */
const PATCHES = [
  // 5.0 kB. The client only parses with zod. It never turns a schema into JSON Schema.
  { file: ZOD, find: /^ *inst\._zod\.processJSONSchema = .*;$/gm, put: '' },
  { file: ZOD, find: /create(Standard|To)JSONSchemaMethod\(this, [^)]*\)/g, put: 'undefined' },
  // 4.8 kB. The protocol's schemas use few of zod's checks, JSON has no cycles, and a page runs zod without `eval`.
  { file: ZOD, find: methods(UNUSED_IN_ZOD), put: '' },
  { file: ZOD, find: /^ *_ensureDefaultMemoizer\(\);$/gm, put: '' },
  { file: ZOD, find: /\$ZodObjectJIT\.init/, put: '$ZodObject.init' },
  // 6.1 kB. Only the client's `callTool` uses its validator. We send calls with `request`, and check their output.
  { file: CLIENT, find: /(?<=jsonSchemaValidator) \?\? new DefaultJsonSchemaValidator\(\)/, put: '' },
  // 5.9 kB. We list, read and call with `request` too, so those helpers and their cache never run.
  { file: CLIENT, find: methods(UNUSED_IN_CLIENT), put: '' },
  { file: CLIENT, find: /^\t\tthis\._cache = new ClientResponseCache\(.*;$/m, put: '' },
  { file: CLIENT, find: /this\._cache\./g, put: 'this._cache?.' },
  // 3.4 kB. A table of every type's schema serves one check. Without it, and marked as pure, the unused schemas drop out.
  {
    file: CLIENT,
    find: /^const isSpecType = .*;$/m,
    put: 'const isSpecType = { Implementation: (value) => ImplementationSchema.safeParse(value).success };',
  },
  {
    file: SCHEMAS,
    find: /(?<=^const \w+Schema = )[^]*?(?=;\n(?:const |function |\/|\n))/gm,
    put: (schema) => `/* @__PURE__ */ (() => ${schema})()`,
  },
  // 5.1 kB. We never turn tracing on.
  { file: CLIENT, find: /options\?\.openTelemetry === true/g, put: 'false' },
  // 4.9 kB. The OAuth flow loads when a server first asks a page's own provider to sign in.
  {
    file: CLIENT,
    find: /^async function auth\(provider, options\) \{\n[^]*?^\}$/m,
    put: (_found, id) => `async function auth(provider, options) {
      const { auth: signIn } = await import(${JSON.stringify(id + OAUTH_COPY)});
      return signIn(provider, options);
    }`,
  },
];

const CALL_OF_REMOVED = new RegExp(`\\.${anyOf(UNUSED_IN_ZOD)}\\(`);

/**
 * A Rollup plugin for what the browser bundle needs changed in its dependencies.
 * The build fails when a new version of a dependency no longer fits.
 */
export function patchDependencies() {
  const unused = new Set(PATCHES);
  return {
    name: 'patch-dependencies',
    resolveId: (id) => (id.endsWith(OAUTH_COPY) ? id : null),
    load(id) {
      if (!id.endsWith(OAUTH_COPY)) return null;
      const source = readFileSync(id.slice(0, -OAUTH_COPY.length), 'utf8');
      const end = source.indexOf('//#endregion', source.indexOf('//#region src/client/auth.ts'));
      return `${source.slice(0, end)}export { auth };`;
    },
    transform(source, id) {
      const [call] = (SDK.test(id) && CALL_OF_REMOVED.exec(source)) || [];
      if (call) this.error(`${id} calls ${call}), which is taken out of zod.`);
      let code = source;
      for (const patch of PATCHES.filter(({ file }) => file.test(id))) {
        const patched = code.replace(patch.find, (found) => (patch.put.call ? patch.put(found, id) : patch.put));
        if (patched !== code) unused.delete(patch);
        code = patched;
      }
      return code === source ? null : { code, map: null };
    },
    buildEnd(failure) {
      if (!failure && unused.size) this.error(`Nothing matches ${[...unused].map(({ find }) => find).join(', ')}.`);
    },
  };
}
