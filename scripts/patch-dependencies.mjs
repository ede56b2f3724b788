const ZOD = /zod[\\/]v4[\\/]classic[\\/]schemas\.js$/;
const CLIENT = /@modelcontextprotocol[\\/]client[\\/]dist[\\/].*\.mjs$/;

/** Each removes code that we never run, and stays only while it saves over 3 kB gzipped on the way to the tool list. */
const PATCHES = [
  // 5.0 kB. The client only parses with zod. It never turns a schema into JSON Schema.
  { file: ZOD, find: /^ *inst\._zod\.processJSONSchema = .*;$/gm, put: '' },
  { file: ZOD, find: /create(Standard|To)JSONSchemaMethod\(this, [^)]*\)/g, put: 'undefined' },
  // 6.1 kB. Only the client's `callTool` uses its validator. We send calls with `request`, and check their output.
  { file: CLIENT, find: /(?<=jsonSchemaValidator) \?\? new DefaultJsonSchemaValidator\(\)/, put: '' },
  // 5.1 kB. We never turn tracing on.
  { file: CLIENT, find: /options\?\.openTelemetry === true/g, put: 'false' },
];

/**
 * A Rollup plugin for the few lines that the browser bundle needs changed in its dependencies.
 * The build fails when a new version of a dependency no longer fits.
 */
export function patchDependencies() {
  const unused = new Set(PATCHES);
  return {
    name: 'patch-dependencies',
    transform(source, id) {
      let code = source;
      for (const patch of PATCHES.filter(({ file }) => file.test(id))) {
        const patched = code.replace(patch.find, patch.put);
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
