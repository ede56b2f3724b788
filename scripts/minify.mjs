import { transformSync } from 'esbuild';
import ts from 'typescript';
import { minifySync } from 'vite';

function minified(tag, source) {
  // A line break and its indent render as one space, so no template changes its meaning.
  if (tag === 'html') return source.replace(/\s*\n\s*/g, '\n');
  // CSS with an escape or an expression in it is not plain CSS yet.
  if (tag !== 'css' || /\\|\$\{/.test(source)) return source;
  // Without the charset, a character outside ASCII becomes an escape, which a template cannot hold.
  return `\`${transformSync(source.slice(1, -1), { loader: 'css', minify: true, charset: 'utf8' }).code.trim()}\``;
}

/** A Rollup plugin for the text in `html` and `css` templates, which a JavaScript minifier must leave alone. */
export const minifyTemplates = {
  name: 'minify-templates',
  transform(code, id) {
    if (!/src[\\/]components/.test(id)) return null;
    let output = '';
    let copied = 0;
    const replace = (node, tag) => {
      output += code.slice(copied, node.getStart()) + minified(tag, node.getText());
      copied = node.end;
    };
    const visit = (node) => {
      if (!ts.isTaggedTemplateExpression(node)) return ts.forEachChild(node, visit);
      const { tag, template } = node;
      if (ts.isNoSubstitutionTemplateLiteral(template)) return replace(template, tag.getText());
      if (tag.getText() !== 'html') return ts.forEachChild(node, visit);
      replace(template.head, 'html');
      for (const { expression, literal } of template.templateSpans) {
        visit(expression);
        replace(literal, 'html');
      }
    };
    visit(ts.createSourceFile(id, code, ts.ScriptTarget.Latest, true));
    return { code: output + code.slice(copied), map: null };
  },
};

/** A Rollup plugin for Vite's minifier, Oxc. Its output gzips as small as Terser's, in a fraction of the time. */
export const minifyChunks = {
  name: 'minify-chunks',
  renderChunk(source, { fileName }) {
    const { code, errors } = minifySync(fileName, source, { module: true, compress: { target: 'es2022' } });
    if (errors.length) this.error(`Cannot minify ${fileName}: ${errors[0].message}`);
    return { code, map: null };
  },
};
