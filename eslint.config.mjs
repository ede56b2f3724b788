import js from '@eslint/js';
import lit from 'eslint-plugin-lit';
import globals from 'globals';
import ts from 'typescript-eslint';

/** What each folder of `src` may import from the others. */
const layers = {
  util: [],
  model: ['util'],
  project: ['util', 'model'],
  store: ['util', 'model', 'project'],
  transport: ['util', 'model'],
  inspector: ['util', 'model', 'project', 'store', 'transport'],
  components: ['util', 'model', 'inspector'],
  node: ['util', 'model', 'project', 'transport'],
};

const noIndexedDb = {
  selector: 'Identifier[name=/^(indexedDB$|IDB[A-Z]|objectStore$)/]',
  message: 'IndexedDB stays in src/store. Add a method to `Store` or `StoreReader`.',
};

const importDirections = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [`^(\\.\\./)+((${forbidden.join('|')})/|index\\.js)`];
  if (layer !== 'node') patterns.push('^node:');
  if (layer !== 'components') patterns.push('^(lit$|lit/|@lit|codemirror|@codemirror)');
  // Outside src/store there is only the `Store` interface.
  if (layer !== 'store') patterns.push('^(idb|fake-indexeddb)($|/)', '/store/(idb|migrations)/');
  const regex = patterns.join('|');
  const message = `src/${layer} may import only from: ${[layer, ...allowed].join(', ')}; IndexedDB stays in src/store. See docs/architecture.md.`;
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      // The rule above does not see `import()`.
      'no-restricted-syntax': [
        'error',
        { selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`, message },
        ...(layer === 'store' ? [] : [noIndexedDb]),
      ],
    },
  };
});

export default ts.config(
  { ignores: ['**/dist', '**/node_modules'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] } },
  { files: ['test/**/*.browser.test.mjs', 'test/support/in-browser.mjs'], languageOptions: { globals: globals.mocha } },
  { files: ['src/components/**'], ...lit.configs['flat/recommended'] },
  {
    files: ['src/**/*.ts', 'demo/**/*.ts', 'vscode/**/*.ts'],
    languageOptions: { parserOptions: { project: ['tsconfig.browser.json', 'tsconfig.node.json'] } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  importDirections,
);
