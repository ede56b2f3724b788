import js from '@eslint/js';
import lit from 'eslint-plugin-lit';
import globals from 'globals';
import { readdirSync } from 'node:fs';
import ts from 'typescript-eslint';

/** What each folder of `src` may import from the others. */
const layers = {
  util: [],
  model: ['util'],
  project: ['util', 'model'],
  store: ['util', 'model', 'project'],
  transport: ['util', 'model'],
  host: ['util', 'model', 'project', 'transport'],
  inspector: ['util', 'model', 'project', 'store', 'transport', 'host'],
  components: ['util', 'model', 'inspector'],
  node: ['util', 'model', 'project', 'transport', 'host'],
};

const noIndexedDb = {
  selector: 'Identifier[name=/^(indexedDB$|IDB[A-Z]|objectStore$)/]',
  message: 'IndexedDB stays in src/store. Add a method to `Store` or `StoreReader`.',
};

const noLazyImport = {
  selector: 'ImportExpression:not(NewExpression[callee.name="Chunk"] ImportExpression)',
  message: "Load by feature: `import()` belongs in a view's `Chunk`, in src/features.ts or in the table of commands.",
};

const viewRules = [
  {
    selector: ':matches(MemberExpression > .property, ObjectPattern > Property > .key)[name="core"]',
    message: 'An element does not get the core. Ask for what it needs with `this.use` or `this.query`.',
  },
  {
    selector: 'CallExpression[callee.property.name="use"] > :function',
    message: 'Declare a service in src/inspector, and pass that.',
  },
  {
    selector: 'ClassDeclaration[superClass.name="LitElement"]:not([id.name=/^(WatchingElement|McpAnnotationBadges)$/])',
    message: 'Extend `WatchingElement` or `InspectorElement`, which render again when what they read changes.',
  },
];

const tagFolders = readdirSync(new URL('src/components', import.meta.url)).filter(
  (name) => !['base', 'widgets'].includes(name),
);

/** The rules that keep `import` and `import()` in some files from the paths that match `patterns`. */
function restrict(files, patterns, message, syntax) {
  const regex = patterns.join('|');
  const dynamic = { selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`, message };
  return {
    files: [files],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', dynamic, noLazyImport, ...syntax],
    },
  };
}

const importDirections = Object.entries(layers).flatMap(([layer, allowed]) => {
  const forbidden = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [`^(\\.\\./)+((${forbidden.join('|')})/|index\\.js)`];
  if (layer !== 'store' && layer !== 'inspector') patterns.push('^(\\.\\./)+features\\.js');
  if (layer !== 'node') patterns.push('^node:');
  if (layer !== 'util') patterns.push('^@preact/signals');
  if (layer !== 'components') patterns.push('^(lit$|lit/|@lit|codemirror|@codemirror)');
  // Outside src/store there is only the `Store` interface.
  if (layer !== 'store') patterns.push('^(idb|fake-indexeddb)($|/)', '/store/(idb|migrations)/');
  const message = `src/${layer} may import only from: ${[layer, ...allowed].join(', ')}; IndexedDB stays in src/store, and signals come from util/signals.ts. See docs/architecture.md.`;
  const syntax = layer === 'store' ? [] : [noIndexedDb];
  if (layer !== 'components') return restrict(`src/${layer}/**`, patterns, message, syntax);

  patterns.push('/inspector/core\\.js');
  syntax.push(...viewRules);
  const forViews = `${message} An element does not import the core.`;
  // One `..` for each folder of depth tells a tag's folder from its namesake in widgets or in src.
  const shared = ['*', '*/*'].map((files, depth) =>
    restrict(
      `src/components/{base,widgets}/${files}.ts`,
      [...patterns, `^(\\.\\./){${depth + 1}}(${tagFolders.join('|')})/`],
      `${forViews} base and widgets import no tag's folder.`,
      syntax,
    ),
  );
  return [restrict('src/components/**', patterns, forViews, syntax), ...shared];
});

export default ts.config(
  { ignores: ['**/dist', '**/node_modules', 'tmp'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] } },
  {
    files: ['test/**/*.browser.test.mjs', 'test/support/{in-browser,stored}.mjs'],
    languageOptions: { globals: globals.mocha },
  },
  { files: ['src/components/**'], ...lit.configs['flat/recommended'] },
  {
    files: ['src/**/*.ts', 'demo/**/*.ts', 'vscode/**/*.ts'],
    languageOptions: { parserOptions: { project: ['tsconfig.browser.json', 'tsconfig.node.json'] } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  { files: ['src/*.ts'], ignores: ['src/features.ts'], rules: { 'no-restricted-syntax': ['error', noLazyImport] } },
  importDirections,
  { files: ['src/node/cli.ts'], rules: { 'no-restricted-syntax': 'off' } },
);
