const ZOD = /zod[\\/]v4[\\/]classic[\\/]schemas\.js$/;
const CLIENT = /@modelcontextprotocol[\\/]client[\\/]dist[\\/].*\.mjs$/;

const PATCHES = [
  // zod probes for `eval` before it compiles a parser, and a strict CSP reports the probe as a violation.
  { file: ZOD, find: /core\.\$ZodObjectJIT\b/g, put: 'core.$$ZodObject' },
  // The client only parses with zod. It never turns a schema into JSON Schema.
  { file: ZOD, find: /^ *inst\._zod\.processJSONSchema = .*;$/gm, put: '' },
  { file: ZOD, find: /create(Standard|To)JSONSchemaMethod\(this, [^)]*\)/g, put: 'undefined' },
  // Only the client's `callTool` uses its validator. We send calls with `request`, and check their output ourselves.
  { file: CLIENT, find: /(?<=jsonSchemaValidator) \?\? new DefaultJsonSchemaValidator\(\)/, put: '' },
  // We never turn tracing on.
  { file: CLIENT, find: /options\?\.openTelemetry === true/g, put: 'false' },
  // Importing the bundle in Node must not throw. Lit's own Node build would bring a DOM shim to every page.
  { file: /reactive-element\.js$/, find: /extends HTMLElement/, put: 'extends(globalThis.HTMLElement??Object)' },
  { file: /lit-html\.js$/, find: /=document,/, put: '=globalThis.document??{createTreeWalker(){}},' },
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
