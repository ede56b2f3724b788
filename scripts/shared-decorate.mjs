const ID = '\0decorate';
const HELPER = /^var __defProp = .*\nvar __getOwnPropDesc = .*\nvar __decorateClass = [^]*?^\};\n/m;

/** A Rollup plugin. esbuild gives each file with decorators its own copy of a helper, and this keeps one for all. */
export function sharedDecorate() {
  let helper;
  return {
    name: 'shared-decorate',
    resolveId: (id) => (id === ID ? id : null),
    load: (id) => (id === ID ? `${helper}export { __decorateClass };` : null),
    transform(code, id) {
      const found = id.endsWith('.ts') && HELPER.exec(code);
      if (!found) return null;
      [helper] = found;
      return { code: code.replace(helper, `import { __decorateClass } from ${JSON.stringify(ID)};\n`), map: null };
    },
  };
}
