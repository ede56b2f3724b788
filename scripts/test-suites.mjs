// What each suite runs, and how. A test's path mirrors its source's, and its ending says which suite it belongs to.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

const CORES = availableParallelism();

// Inside the checkout, where the browser's dev server can reach it.
mkdirSync('tmp', { recursive: true });
const folder = mkdtempSync('tmp/tests-');
process.on('exit', () => rmSync(folder, { recursive: true }));
process.on('SIGINT', () => process.exit(130));

const specifierOf = (file) => JSON.stringify(`../../${file.replaceAll('\\', '/')}`);

/**
 * Deals test files out to at most `count` modules that import them. A group shares one process or page, and so loads
 * the sources, the SDKs and Playwright once, which would otherwise cost more than most files' tests.
 */
function inGroups(name, files, count, { head = '', load }) {
  return files.slice(0, count).map((_first, group) => {
    const path = join(folder, `${name}-${group + 1}.mjs`);
    writeFileSync(path, [head, ...files.filter((_file, index) => index % count === group).map(load)].join('\n'));
    return path;
  });
}

/** Each file becomes a suite, so that its hooks stay its own. */
const AS_SUITES = {
  head: "import { describe } from 'node:test';",
  load: (file) => `describe(${JSON.stringify(file)}, () => import(${specifierOf(file)}));`,
};
/** Imported outside any file's suite, the shared browser lasts until the group ends. */
const WITH_BROWSER = { ...AS_SUITES, head: `${AS_SUITES.head}\nimport ${specifierOf('test/support/page.mjs')};` };
const AS_IMPORTS = { load: (file) => `import ${specifierOf(file)};` };

const inNode = (files, atOnce = 2) => ['--test', '--test-reporter=spec', `--test-concurrency=${atOnce}`, ...files];
const inBrowser = (files) => ['node_modules/@web/test-runner/dist/bin.js', ...files];
const inOtherBrowser = (name) => ({
  ending: /\.browser\.test\.mjs$/,
  args: (files) => [...inBrowser(files), '--config', `web-test-runner.${name}.mjs`],
});

const onBuild = (name) => ({
  ending: new RegExp(`\\.${name}\\.test\\.mjs$`),
  needsBuild: true,
  // One more than the cores, since these tests also wait for the servers that they stop.
  args: (files) => inNode(inGroups(name, files, 3 * (CORES + 1), WITH_BROWSER), CORES + 1),
});

export const SUITES = {
  node: {
    ending: /^[^.]+\.test\.mjs$/,
    args: (files) => ['--import', 'tsx', ...inNode(inGroups('node', files, 2 * CORES, AS_SUITES), CORES)],
  },
  browser: {
    ending: /\.browser\.test\.mjs$/,
    args: (files) => inBrowser(inGroups('browser', files, Math.ceil(files.length / 6), AS_IMPORTS)),
  },
  e2e: onBuild('e2e'),
  long: onBuild('long'),
  package: { ending: /\.package\.test\.mjs$/, needsBuild: true, args: inNode },
  firefox: inOtherBrowser('firefox'),
  webkit: inOtherBrowser('webkit'),
  windows: {
    ending: /\.windows\.test\.mjs$/,
    needsBuild: true,
    args: (files) => ['scripts/platforms/windows-node.mjs', ...inNode(files)],
  },
};
