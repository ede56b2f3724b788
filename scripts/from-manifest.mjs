// Writes what derives from custom-elements.json: the React components, the React and Vue typings, and docs/elements.md.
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

const listenerOf = (event) => camelCase(`on-${event}`);
const componentType = (element) =>
  `/** ${element.description} */\nexport declare const ${element.name}: Component<Mcp.${element.name}, ${props(element, listenerOf)}>;`;

const react = `${HEADER}import type { DetailedHTMLProps, ForwardRefExoticComponent, HTMLAttributes, RefAttributes } from 'react';

type Component<Element, Props> = ForwardRefExoticComponent<Omit<HTMLAttributes<Element>, keyof Props> & Props & RefAttributes<Element>>;

${elements.map(componentType).join('\n')}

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
${tags((element) => `Tag<Mcp.${element.name}, ${props(element, listenerOf)}>`)}
  }
}
`;

const propertiesOf = ({ members = [] }) => members.map(({ name }) => name);
function component(element) {
  const { name, tagName, events = [] } = element;
  const listeners = Object.fromEntries(
    events.flatMap((event) => [listenerOf(event.name), `on${event.name}`].map((prop) => [prop, event.name])),
  );
  return `export const ${name} = componentOf('${tagName}', Mcp.${name}, PROPERTIES['${tagName}'], ${JSON.stringify(listeners)});`;
}

const reactCode = `'use client';
// Generated from custom-elements.json.
import * as Mcp from './index.js';
import { completeHydratedTags, componentOf } from './react-support.js';

const PROPERTIES = ${JSON.stringify(Object.fromEntries(elements.map((element) => [element.tagName, propertiesOf(element)])))};

${elements.map(component).join('\n')}

completeHydratedTags(PROPERTIES);
`;

const written = { 'react.d.ts': react, 'react.js': reactCode, 'vue.d.ts': vue, 'vue.js': "import './index.js';\n" };
for (const [name, text] of Object.entries(written)) writeFileSync(`dist/lib/${name}`, text);

/** Most tags have these, so the page describes them once. */
const SHARED = ['actions', 'serverName'];
const code = (name) => `\`${name}\``;
const item = (label, description = '') => `- ${label}: ${description.replaceAll('\n', ' ')}`;
const memberLabel = ({ name, attribute }) => code(attribute ?? `.${name}`);

function sharedItem(name) {
  const memberOf = ({ members = [] }) => members.find((member) => member.name === name);
  const member = elements.map(memberOf).find(Boolean);
  const without = elements.filter((element) => !memberOf(element)).map(({ tagName }) => code(`<${tagName}>`));
  const exceptions = without.length ? ` (not on ${without.join(', ')})` : '';
  return item(memberLabel(member) + exceptions, member.description);
}

function reference({ tagName, description, members = [], events = [], slots = [], cssParts = [] }) {
  const own = members.filter(({ name }) => !SHARED.includes(name));
  const items = [
    ...own.map((member) => item(memberLabel(member), member.description)),
    ...slots.map((slot) => item(slot.name ? `Slot ${code(slot.name)}` : 'Default slot', slot.description)),
    ...cssParts.map((part) => item(`Part ${code(part.name)}`, part.description)),
  ];
  if (events.length) items.push(item('Events', events.map(({ name }) => code(name)).join(', ')));
  return [`## \`<${tagName}>\``, description, items.join('\n')].filter(Boolean).join('\n\n');
}

writeFileSync(
  'docs/elements.md',
  `# Elements

\`npm run build\` writes this page from the elements' JSDoc.

Each attribute is also a property, in camel case. A name that starts with a dot is only a property.
[Embedding](embedding.md#events) describes the events. Any \`mcpi-*\` tag is private. Most tags take these two attributes:

${SHARED.map(sharedItem).join('\n')}

${elements.map(reference).join('\n\n')}
`,
);
