// What programs may rely on. `UPDATE_SURFACE=1` adds what is new to the fixture; nothing ever leaves it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { connectAgent, inRepo, runCli, tempFolder } from '../support/cli.mjs';

const FIXTURE = inRepo('test/fixtures/surface.json');
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const [{ declarations }] = readJson(inRepo('custom-elements.json')).modules;

function elementLines() {
  const kinds = ['attributes', 'members', 'events', 'slots', 'cssParts'];
  return declarations.flatMap((element) => [
    `<${element.tagName}>`,
    ...kinds.flatMap((kind) => (element[kind] ?? []).map(({ name }) => `<${element.tagName}> ${kind}: ${name}`)),
  ]);
}

async function moduleLines() {
  const lines = [];
  const tags = declarations.map(({ tagName }) => `./tags/${tagName}`);
  const entries = Object.keys(readJson(inRepo('package.json')).exports);
  for (const entry of entries.flatMap((name) => (name === './tags/*' ? tags : name))) {
    const names = entry.endsWith('.json')
      ? []
      : Object.keys(await import(entry.replace('.', 'mcp-inspector-elements')));
    lines.push(`entry ${entry}`, ...names.map((name) => `entry ${entry}: ${name}`));
  }
  const { getInspector } = await import('mcp-inspector-elements');
  // The declarations leave out internal methods, and mark private ones.
  const declared = readFileSync(inRepo('dist/lib/inspector/inspector.d.ts'), 'utf8');
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(getInspector())).filter((name) =>
    new RegExp(`^ +${name}[(<]`, 'm').test(declared),
  );
  const styles = readFileSync(inRepo('src/components/base/styles/base.styles.ts'), 'utf8');
  return [...lines, ...methods.map((name) => `inspector.${name}`), ...styles.match(/--mcp-[\w-]+/g)];
}

async function commandLines() {
  const usage = (await runCli(['--help'])).stdout.split('\n').filter((line) => /^(Usage| {2}\S)/.test(line));
  return usage.flatMap((line) => {
    const command = line.match(/^ {2}(\w+)/)?.[1] ?? 'any command';
    return [`command ${command}`, ...(line.match(/--[a-z-]+/g) ?? []).map((flag) => `command ${command}: ${flag}`)];
  });
}

async function toolLines(t) {
  const { tools } = await (await connectAgent(t, tempFolder())).listTools();
  return tools.flatMap(({ name, inputSchema: { properties = {}, required = [] } }) => [
    `tool ${name} requires: ${required.join(', ')}`,
    ...Object.entries(properties).map(
      ([key, { type, enum: choices, default: fallback }]) =>
        `tool ${name}: ${key} ${JSON.stringify([type, choices, fallback])}`,
    ),
  ]);
}

test('the public surface is the pinned one', async (t) => {
  const found = [
    ...new Set([...elementLines(), ...(await moduleLines()), ...(await commandLines()), ...(await toolLines(t))]),
  ];
  if (process.env.UPDATE_SURFACE) {
    writeFileSync(FIXTURE, `${JSON.stringify([...new Set([...readJson(FIXTURE), ...found])].sort(), null, 2)}\n`);
  }
  assert.deepEqual(found.sort(), readJson(FIXTURE));
});
