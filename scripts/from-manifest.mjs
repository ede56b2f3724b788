// Writes what derives from custom-elements.json: the React and Vue typings, and docs/elements.md.
import { readFileSync, writeFileSync } from 'node:fs';

const [{ declarations: elements }] = JSON.parse(readFileSync('custom-elements.json', 'utf8')).modules;
const camelCase = (name) => name.replace(/-(\w)/g, (_dash, letter) => letter.toUpperCase());
const HEADER = `// Generated from custom-elements.json.\nimport type * as Mcp from './index.js';\n`;

/** An element's properties and listeners, as members of a type. `listener` names the prop for an event. */
function props({ name, members = [], events = [] }, listener) {
  const properties = members.map(
    (member) => `/** ${member.description} */ ${member.name}?: Mcp.${name}['${member.name}'];`,
  );
  const listeners = events.map(
    (event) =>
      `/** ${event.description} */ '${listener(event.name)}'?: (event: Mcp.InspectorEventMap['${event.name}']) => void;`,
  );
  return `{${[...properties, ...listeners].map((line) => `\n        ${line}`).join('')}\n      }`;
}

const tags = (typeOf) => elements.map((element) => `      '${element.tagName}': ${typeOf(element)};`).join('\n');

const react = `${HEADER}import type { DetailedHTMLProps, HTMLAttributes } from 'react';

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
${tags((element) => `DetailedHTMLProps<HTMLAttributes<Mcp.${element.name}>, Mcp.${element.name}> & ${props(element, (event) => `on${event}`)}`)}
    }
  }
}
`;

const vue = `${HEADER}import type { HTMLAttributes, PublicProps } from 'vue';

type Tag<Element, Props> = new () => Element & { $props: HTMLAttributes & PublicProps & Props };

declare module 'vue' {
  interface GlobalComponents {
${tags((element) => `Tag<Mcp.${element.name}, ${props(element, (event) => camelCase(`on-${event}`))}>`)}
  }
}
`;

for (const [name, types] of Object.entries({ react, vue })) {
  writeFileSync(`dist/lib/${name}.d.ts`, types);
  writeFileSync(`dist/lib/${name}.js`, "import './index.js';\n");
}

const cell = (text = '') => text.replaceAll('|', '\\|').replaceAll('\n', ' ');

function kindOf({ name, attribute }) {
  if (!attribute) return 'Property';
  return attribute === name ? 'Attribute and property' : `Property, and the attribute \`${attribute}\``;
}

function reference({ tagName, description, members = [], events = [], slots = [], cssParts = [] }) {
  const rows = [
    ...members.map((member) => [kindOf(member), member]),
    ...events.map((event) => ['Event', event]),
    ...slots.map((slot) => ['Slot', slot]),
    ...cssParts.map((part) => ['Part', part]),
  ].map(([kind, part]) => `| ${part.name ? `\`${part.name}\`` : '(default)'} | ${kind} | ${cell(part.description)} |`);
  const table = rows.length ? `\n\n| Name | Kind | Meaning |\n|---|---|---|\n${rows.join('\n')}` : '';
  return `## \`<${tagName}>\`\n\n${description}${table}\n`;
}

writeFileSync(
  'docs/elements.md',
  `# Elements

\`npm run build\` writes this page from \`custom-elements.json\`. To change it, edit an element's JSDoc.

Events bubble and are composed; [embedding](embedding.md#events) lists their details. Any other \`mcp-*\` tag that you find
inside these is private.

${elements.map(reference).join('\n')}`,
);
