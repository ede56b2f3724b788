// Helpers for the tests that run inside the browser.
import { fromJsonSchema, InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { executeServerCommand } from '@web/test-runner-commands';
import { getInspector } from '../../src/index.ts';

export const press = (keys) => executeServerCommand('press', keys);
export const type = (text) => executeServerCommand('type', text);
// The real one, so that polling goes on under a fake clock.
const { setTimeout } = globalThis;
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Retries `check` until it stops throwing, and returns its value. */
export async function eventually(check, timeoutMs = 15_000) {
  for (const deadline = performance.now() + timeoutMs; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}

/** The error that a promise rejects with. Fails if it resolves. */
export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error('Expected a rejection')),
    (error) => error,
  );

/** Every match under `root`, through shadow roots. */
export function all(root, selector) {
  const children = [...(root.shadowRoot?.children ?? []), ...root.children];
  return children.flatMap((child) => [...(child.matches(selector) ? [child] : []), ...all(child, selector)]);
}

/** The text under `node`, through shadow roots, on one line. */
export function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  const children = [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes];
  return children.map(textOf).join(' ').replace(/\s+/g, ' ').trim();
}

/** Waits for the first match of `selector`, or the first whose accessible name or text is `name`. */
export function find(root, selector, name) {
  const nameOf = (element) => element.getAttribute('aria-label') ?? textOf(element);
  const isNamed = (element) => (name instanceof RegExp ? name.test(nameOf(element)) : nameOf(element) === name);
  return eventually(() => {
    const found = all(root, selector).find((element) => name === undefined || isNamed(element));
    if (!found) throw new Error(`No ${selector} ${name ?? ''} in: ${textOf(root).slice(0, 600)}`);
    return found;
  });
}

export async function click(root, name) {
  const button = await find(root, 'button', name);
  button.focus();
  button.click();
}

export function focused(root = document) {
  const { activeElement } = root;
  return (activeElement?.shadowRoot && focused(activeElement.shadowRoot)) ?? activeElement;
}

let stores = 0;
export const freshInspector = (options) => getInspector(`test-${Date.now()}-${++stores}`, options);

/** An inspector's `Store`, for what the public API cannot do or tell. */
export const storeOf = (inspector) => inspector.core.store;
export const storeNameOf = (inspector) => inspector.core.storeName;

afterEach(() => {
  document.body.replaceChildren();
  localStorage.clear();
});

/** Puts markup in the page under a provider, and returns the provider. */
export function mount(inspector, markup) {
  const provider = Object.assign(document.createElement('mcp-provider'), { inspector, innerHTML: markup });
  document.body.append(provider);
  return provider;
}

export const say = (text) => ({ content: [{ type: 'text', text }] });

/**
 * A `transport` for `connect`: a real SDK server in this page. `tools` maps a name to `{ run, ...definition }`.
 * `setUp` may register more on each new server.
 */
export function serverWith(tools, setUp = () => {}) {
  return async () => {
    const server = new McpServer({ name: 'test-server', version: '1.0.0' });
    for (const [name, { run, inputSchema = { type: 'object' }, ...definition }] of Object.entries(tools)) {
      server.registerTool(name, { ...definition, inputSchema: fromJsonSchema(inputSchema) }, run);
    }
    setUp(server);
    const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
    await server.connect(serverEnd);
    return clientEnd;
  };
}

export const TOOLS = {
  sum: { annotations: { readOnlyHint: true }, run: ({ a = 0, b = 0 }) => say(String(a + b)) },
  fail: { run: () => ({ ...say('It broke'), isError: true }) },
  wipe: { title: 'Wipe the disk', annotations: { destructiveHint: true }, run: () => say('Wiped') },
  hang: { run: () => new Promise(() => {}) },
};

/** A fresh inspector, connected to a server called "s". */
export async function connected(tools = TOOLS, options = undefined) {
  const inspector = freshInspector(options);
  await inspector.connect({ name: 's', transport: serverWith(tools) });
  return inspector;
}
