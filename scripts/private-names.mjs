import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';

/** `@tracked` finds its owner's `demand` by name. */
const KEPT = new Set(['demand']);

const sources = new URL('../src/', import.meta.url);
const parents = new Map(
  readdirSync(sources, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => [
      ...readFileSync(new URL(file, sources), 'utf8').matchAll(/class (\w+)(?:<.*>)?\s+extends (\w+)/g),
    ])
    .map(([, name, parent]) => [name, parent]),
);
const depthOf = (name) => (parents.has(name) ? 1 + depthOf(parents.get(name)) : 0);

const isPrivate = (member) => member.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.PrivateKeyword);
const isThis = (node) => node?.kind === ts.SyntaxKind.ThisKeyword;

/** The class whose instance `this` is at a node. */
function ownerOf(node) {
  const bindsThis = (outer) => ts.isClassElement(outer) || (ts.isFunctionLike(outer) && !ts.isArrowFunction(outer));
  return ts.findAncestor(node, bindsThis)?.parent;
}

/** Each place that names a private member of `type`. A name that might be reached other than by `this` is left out. */
function usesOfPrivates(type, file) {
  if (type.getText().includes('this[')) return [];
  const members = type.members.filter((member) => isPrivate(member) && member.name && !KEPT.has(member.name.text));
  const uses = new Map(members.map(({ name }) => [name.text, []]));
  (function visit(node) {
    const { parent } = node;
    const found = (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) && uses.get(node.text);
    if (!found) return void ts.forEachChild(node, visit);
    const isRead = ts.isPropertyAccessExpression(parent) && parent.name === node;
    const isBound = ts.isBindingElement(parent) && (parent.propertyName ?? parent.name) === node;
    const object = isRead ? parent.expression : isBound && parent.parent.parent.initializer;
    if (members.includes(parent) && parent.name === node) found.push(node);
    else if (isThis(object) && ownerOf(node) === type) found.push(node);
    else if (isRead || isBound || !ts.isIdentifier(node)) uses.delete(node.text);
  })(file);
  return [...uses.values()];
}

/** A Rollup plugin that shortens the names of TypeScript's `private` members, which a minifier cannot tell from others. */
export const shortenPrivateNames = {
  name: 'shorten-private-names',
  transform(source, id) {
    if (!id.endsWith('.ts') || !source.includes('private ')) return null;
    const file = ts.createSourceFile(id, source, ts.ScriptTarget.Latest, true);
    const edits = file.statements.filter(ts.isClassDeclaration).flatMap((type) =>
      // The depth keeps a class's names apart from those of the classes that it extends.
      usesOfPrivates(type, file).flatMap((nodes, index) =>
        nodes.map((node) => ({ node, name: `$${depthOf(type.name.text)}${index.toString(36)}` })),
      ),
    );
    let code = source;
    for (const { node, name } of edits.sort((a, b) => b.node.pos - a.node.pos)) {
      const isShorthand = ts.isBindingElement(node.parent) && !node.parent.propertyName;
      code = code.slice(0, node.getStart()) + (isShorthand ? `${name}: ${node.text}` : name) + code.slice(node.end);
    }
    return { code, map: null };
  },
};
