const ZOD = /zod[\\/]v4[\\/]classic[\\/]schemas\.js$/;
const CLIENT = /@modelcontextprotocol[\\/]client[\\/]dist[\\/].*\.mjs$/;

const TRIMS = [
  // zod probes for `eval` before it compiles a parser, and a strict CSP reports the probe as a violation.
  { file: ZOD, find: /core\.\$ZodObjectJIT\b/g, put: 'core.$$ZodObject' },
  // The client only parses with zod. It never turns a schema into JSON Schema.
  { file: ZOD, find: /^ *inst\._zod\.processJSONSchema = .*;$/gm, put: '' },
  { file: ZOD, find: /create(Standard|To)JSONSchemaMethod\(this, [^)]*\)/g, put: 'undefined' },
  // We never turn tracing on.
  { file: CLIENT, find: /options\?\.openTelemetry === true/g, put: 'false' },
];

/**
 * A Rollup plugin that takes out of the browser bundle what the MCP client keeps alive but we never use.
 * The build fails when a new version of a dependency no longer fits.
 */
export function trimDependencies() {
  const unused = new Set(TRIMS);
  return {
    name: 'trim-dependencies',
    transform(source, id) {
      let code = source;
      for (const trim of TRIMS.filter(({ file }) => file.test(id))) {
        const trimmed = code.replace(trim.find, trim.put);
        if (trimmed !== code) unused.delete(trim);
        code = trimmed;
      }
      return code === source ? null : { code, map: null };
    },
    buildEnd(failure) {
      if (!failure && unused.size) this.error(`Nothing matches ${[...unused].map(({ find }) => find).join(', ')}.`);
    },
  };
}
