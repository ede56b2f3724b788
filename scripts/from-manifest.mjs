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

/** Most tags have these, so the page describes them once. */
const SHARED = ['actions', 'serverName'];
const isShared = ({ name }) => SHARED.includes(name);
const code = (name) => `\`${name}\``;
const memberRow = ({ name, attribute, description }) => [
  attribute ?? name,
  attribute ? 'Attribute' : 'Property',
  description,
];

function table(rows) {
  const lines = rows.map(([name, kind, text]) => `| ${name ? code(name) : '(default)'} | ${kind} | ${cell(text)} |`);
  return lines.length ? ['| Name | Kind | Meaning |', '|---|---|---|', ...lines].join('\n') : '';
}

function reference({ tagName, description, members = [], events = [], slots = [], cssParts = [] }) {
  const rowsOf = (kind, parts) => parts.map((part) => [part.name, kind, part.description]);
  const shared = members.filter(isShared).map(({ attribute }) => code(attribute));
  const summary = shared.length ? `${description} It takes ${shared.join(' and ')}.` : description;
  const own = table([
    ...members.filter((member) => !isShared(member)).map(memberRow),
    ...rowsOf('Event', events),
    ...rowsOf('Slot', slots),
    ...rowsOf('Part', cssParts),
  ]);
  return [`## \`<${tagName}>\``, summary, own].filter(Boolean).join('\n\n');
}

const allMembers = elements.flatMap(({ members = [] }) => members);
writeFileSync(
  'docs/elements.md',
  `# Elements

\`npm run build\` writes this page from \`custom-elements.json\`. To change it, edit an element's JSDoc.

Each attribute is also a property, in camel case. Events bubble and are composed; [Embedding](embedding.md#events) lists their
details. Any \`mcpi-*\` tag that you find inside these is private. Most tags take these two attributes:

${table(SHARED.map((name) => memberRow(allMembers.find((member) => member.name === name))))}

${elements.map(reference).join('\n\n')}
`,
);
