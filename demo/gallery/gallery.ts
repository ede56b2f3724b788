import type { InspectorEventMap } from '../../src/index.js';
import '../connect.js';
import { codeOf, type Example, EXAMPLES } from './examples.js';
import { THEMES } from './themes.js';

const EVENTS = [
  'mcp-review',
  'mcp-call-select',
  'mcp-call-edit',
  'mcp-filter-change',
  'mcp-session-select',
  'mcp-tool-select',
  'mcp-prompt-insert',
] satisfies (keyof InspectorEventMap)[];
const SHOWN_EVENTS = 5;

const partOf = <T extends HTMLElement>(root: ParentNode, selector: string): T => root.querySelector(selector) as T;
const make = (tag: string, fields: object): HTMLElement => Object.assign(document.createElement(tag), fields);

function showEvents(source: HTMLElement, types: string[], list: HTMLElement): void {
  for (const type of types) {
    source.addEventListener(type, (event) => {
      list.prepend(make('li', { textContent: `${type} ${JSON.stringify((event as CustomEvent).detail)}` }));
      list.children[SHOWN_EVENTS]?.remove();
    });
  }
}

function showExample(example: Example): void {
  const { tag, about, markup, properties } = example;
  const section = partOf(
    document.importNode(partOf<HTMLTemplateElement>(document, '#example').content, true),
    'section',
  );
  section.id = tag;
  partOf(section, 'h2').prepend(`<${tag}>`);
  partOf(section, 'small').append(about);
  partOf(section, 'pre').append(codeOf(example));
  const live = Object.assign(partOf(section, '.live'), { innerHTML: markup });
  Object.assign(partOf(live, tag), properties);
  showEvents(live, EVENTS, partOf(section, '.events'));
  partOf(document, 'main').append(section);
  partOf(document, '#tags').append(make('a', { href: `#${tag}`, textContent: tag }));
}

function offerThemes(): void {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [sheet];
  const [theme, scheme] = [
    partOf<HTMLSelectElement>(document, '#theme'),
    partOf<HTMLSelectElement>(document, '#scheme'),
  ];
  theme.append(...Object.keys(THEMES).map((name) => new Option(name)));
  const apply = (): void => {
    const rules = `:root { color-scheme: ${scheme.value}; }\n${THEMES[theme.value]}`;
    sheet.replaceSync(rules);
    partOf(document, '#theme-code').textContent = rules;
  };
  for (const select of [theme, scheme]) select.addEventListener('change', apply);
  apply();
}

async function copyCode(button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(button.nextElementSibling?.textContent ?? '');
    button.textContent = 'Copied';
  } catch {
    getSelection()?.selectAllChildren(button.nextElementSibling as Element);
    button.textContent = 'Selected: copy it with the keyboard';
  }
  setTimeout(() => (button.textContent = 'Copy code'), 2000);
}

offerThemes();
EXAMPLES.forEach(showExample);
showEvents(document.body, ['mcp-telemetry'], partOf(document, '#telemetry'));
for (const button of document.querySelectorAll<HTMLElement>('.copy')) {
  button.addEventListener('click', () => void copyCode(button));
}
