// The manual's HTML, scripts and styles, taken from its Markdown and run in a browser.
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { eventually, inRepo, startOpen } from '../support/cli.mjs';
import { examplesIn, manualProject } from '../support/manual.mjs';
import { run } from '../support/package.mjs';
import { button, execute, newProfile, pickTool, rows, showView, visit } from '../support/page.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { serveSite } from '../support/site.mjs';
import { fakeEditor } from '../support/fake-editor.mjs';

const { take, unused } = examplesIn('html', 'js', 'css', 'ts', 'tsx', 'vue', 'http');
const BROWSER = '/node_modules/mcp-inspector-elements/dist/browser';
const BUNDLE = `${BROWSER}/mcp-inspector-elements.js`;
const IMPORTS = { 'mcp-inspector-elements': BUNDLE };
const HEAD = `<!doctype html><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;
const TAGS = `<script type="module" src="${BUNDLE}"></script>`;
const folder = manualProject();

const script = (...parts) => `<script type="module">${parts.join('\n')}</script>`;
const styleOf = (locator, name) => locator.evaluate((element, key) => getComputedStyle(element)[key], name);

async function show(t, html, { pages, path = '/', ...options } = {}) {
  const { origin } = await serveSite(t, { '/index.html': HEAD + html, ...pages }, { folder, ...options });
  return visit(await newProfile(t), origin + path);
}

async function bundled(contents, options) {
  const stdin = { contents, loader: 'ts', resolveDir: inRepo('.') };
  return (await build({ stdin, bundle: true, format: 'esm', write: false, ...options })).outputFiles[0].text;
}

after(() =>
  // `npm test -- package` installs React and Vue, and runs whole apps.
  assert.deepEqual(unused(), ['docs/embedding.md#react-and-vue (tsx)', 'docs/embedding.md#react-and-vue (vue)']),
);

describe("the manual's", { concurrency: 2 }, () => {
  test('page in the README calls a server that sends just the listed CORS headers', async (t) => {
    const [headers] = take('docs/protocol.md#cors', 'http');
    const listed = (name) => new RegExp(`${name}-Headers: (.*)`).exec(headers)[1].split(', ');
    const { url } = await serveSdk2(t, {
      modernOnly: true,
      cors: { allow: listed('Allow'), expose: listed('Expose') },
    });
    const page = await show(t, take('README.md#mcp-inspector-elements', 'html')[0].replace(/http:.*\/mcp(?=")/, url));
    await pickTool(page, 'echo');
    assert.match(await (await execute(page, { said: 'hello' })).innerText(), /hello/);
  });

  test('layouts show their calls, tools and theme', async (t) => {
    const { url } = await serveSdk2(t, { cors: true });
    const part = (anchor) =>
      `<div id="${anchor}">${take(`docs/embedding.md#${anchor}`, 'html')[0].replace('http://localhost:3000/mcp', url)}</div>`;
    const anchors = ['tags-among-your-own-widgets', 'what-the-user-may-do', 'one-server-of-several', 'your-own-layout'];
    const page = await show(t, anchors.map(part).join(''));
    const [scattered, limited, scoped, themed] = anchors.map((anchor) => page.locator(`#${anchor}`));

    await rows(scattered).getByText('Should be louder').first().waitFor();
    await scattered.getByRole('row', { name: /Active.*shop/ }).waitFor();
    await rows(limited).first().waitFor();
    assert.equal(await button(limited, 'Export calls').count(), 0);
    await scoped.getByRole('option').first().waitFor();
    await pickTool(themed, 'echo');
    assert.equal(await styleOf(button(themed, 'Execute'), 'backgroundColor'), 'rgb(102, 51, 153)');
  });

  test('theme, slot and prompt library show', async (t) => {
    const [css] = take('docs/theming.md#theming', 'css');
    const html = [...take('docs/theming.md#slots', 'html'), ...take('docs/panel.md#prompts', 'html')].join('');
    const page = await show(t, `${TAGS}<style>${css}</style>${html}`);
    await page.getByText('Your assistant has not looked').waitFor();
    assert.equal(await styleOf(button(page, 'Import calls'), 'fontWeight'), '600');
    await page.getByRole('searchbox', { name: 'Search prompts' }).waitFor();
  });

  test('dashboard guide makes a page that lists, routes, rates and logs out', async (t) => {
    const guide = (anchor, language) => take(`docs/guides/dashboard.md#${anchor}`, language)[0];
    const list = JSON.parse(guide('2-give-them-your-backend', 'json'));
    const answers = { me: { mayReview: true }, sessions: [], calls: list, 'calls/c1': list.calls[0] };
    const asked = [];
    async function backend(request, response) {
      const [, path] = /^\/api\/([^?]*)/.exec(request.url) ?? [];
      asked.push(request.url);
      if (path === 'calls/c1/review') list.calls[0].review = await json(request);
      return path && response.end(JSON.stringify(answers[path] ?? {}));
    }
    const steps = ['2-give-them-your-backend', '3-keep-the-view-in-the-address', '4-say-what-each-user-may-do'];
    const html = `<style>${guide('5-match-your-theme', 'css')}</style>${guide('1-place-the-tags', 'html')}`;
    const code = script(...steps.map((anchor) => guide(anchor, 'js')), 'window.logOut = logOut;');
    const page = await show(t, html + code, { guard: backend, path: '/?tool=search' });

    const row = rows(page).filter({ hasText: 'u-17' });
    await row.locator('.toggle').click();
    await page.waitForURL(/\?tool=search&call=c1$/);
    assert.match(
      asked.find((url) => url.startsWith('/api/calls?')),
      /tool=search/,
    );
    assert.match(await styleOf(row, 'fontFamily'), /^Georgia/);
    await button(row, 'Bad').click();
    await eventually(() => assert.equal(list.calls[0].review?.rating, 'bad'));
    await page.evaluate(() => window.logOut());
    await row.waitFor({ state: 'detached' });
  });

  test('scripts import, observe, sign in and refuse', async (t) => {
    const guard = ({ url, headers }, response) =>
      url.endsWith('?private') && headers.authorization !== 'Bearer renewed' && response.writeHead(401).end();
    const { url } = await serveSdk2(t, { cors: true, guard });
    const code = await bundled(
      `import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
      import { getInspector } from 'mcp-inspector-elements';
      const inspector = getInspector('gateway');
      const calls = [{ id: 'c1', toolName: 'first', startedAt: '2026-01-05T10:00:00Z', result: { content: [] } }];
      const changed = [{ ...calls[0], toolName: 'replaced' }];
      const api = { review: (...review) => (window.review = review) };
      ${take('docs/backends.md#copying-calls-in', 'js')}

      const client = new Client({ name: 'host', version: '1.0.0' });
      const transport = new StreamableHTTPClientTransport(new URL('${url}'));
      ${take('docs/embedding.md#calls-that-the-inspector-did-not-make', 'js')}
      await client.callTool({ name: 'echo', arguments: { by: 'observed' } });

      const session = { token: 'expired', renew: async () => void (session.token = 'renewed') };
      ${take('docs/embedding.md#signing-in', 'js')[0].replace('https://example.com/mcp', `${url}?private`)}
      const [user, mayCall] = ['guest', (name) => name !== 'guest'];
      ${take('docs/backends.md#refusing-calls', 'js')}
      window.outcome = [imported, await inspector.callTool({ tool: 'echo' }).catch(() => 'refused')];`,
      { external: Object.keys(IMPORTS) },
    );
    const html = '<mcp-provider store="gateway"><mcp-history></mcp-history></mcp-provider>';
    const page = await show(t, html + script("import '/host.js';"), { pages: { '/host.js': code } });
    const read = async (name) => (await page.waitForFunction((key) => window[key], name)).jsonValue();
    assert.deepEqual(await read('outcome'), [1, 'refused']);
    await rows(page).filter({ hasText: 'observed' }).waitFor();
    const imported = rows(page).filter({ hasText: 'replaced' });
    await imported.locator('.toggle').click();
    await button(imported, 'Good').click();
    assert.deepEqual(await read('review'), ['c1', 'good', '']);
  });

  test('traffic log shows in the panel, and its records file answers the query', async (t) => {
    const root = manualProject({
      '.mcp-inspector/traffic/s1.jsonl': `${take('docs/formats.md#a-traffic-log', 'json')}\n`,
      '.vscode/inspector-records.json': take('docs/formats.md#the-records-file', 'json')[0],
      'query.js': `${take('docs/agents.md#inspector_records', 'js')}\nconsole.log(records[0].comment);`,
    });
    assert.equal(await run(root, process.execPath, 'query.js'), 'Should be 42\n');
    const page = await visit(await newProfile(t), (await startOpen(t, root)).url);
    await showView(page, 'Sessions');
    await page.getByRole('row', { name: /editor.*shop/ }).waitFor();
  });

  test("two sides of a webview reach the folder's server, under the given policy", async (t) => {
    const place = 'docs/vscode.md#the-elements-in-your-own-extension';
    const [hostSide, pageSide] = take(place, 'ts', 2);
    const { vscode, panel, events } = fakeEditor();
    const root = manualProject({
      '.vscode/mcp.json': take('docs/guides/vscode.md#2-open-the-panel', 'json')[0],
      'extension.js': `const { vscode, workspaceFolder, context } = globalThis.editor;
        ${hostSide.replace(/^import .* from 'vscode';$/m, '')}`,
    });
    Object.assign(vscode, { ViewColumn: {}, window: { ...vscode.window, createWebviewPanel: () => panel } });
    globalThis.editor = { vscode, workspaceFolder: { uri: { scheme: 'file', fsPath: root } }, context: {} };
    await import(pathToFileURL(join(root, 'extension.js')));
    t.after(() => events.emit('dispose'));

    const code = pageSide.replace('mcp-inspector-elements/vscode/webview', `${BROWSER}/vscode-webview.js`);
    const html = `<!doctype html><style nonce="abcd">${take(place, 'css')}</style><body class="vscode-dark">
      <script type="module" nonce="abcd">const acquireVsCodeApi = () => ({ postMessage: toHost });${code}</script>`;
    const headers = { 'content-security-policy': take(place, '')[0].replaceAll('…', 'abcd') };
    const { origin } = await serveSite(t, { '/index.html': html }, { folder, headers });
    const page = await (await newProfile(t)).newPage();
    await page.exposeFunction('toHost', (message) => void events.emit('from page', message));
    events.on('to page', (message) =>
      Promise.allSettled([page.evaluate((data) => postMessage(data, origin), message)]),
    );
    await page.goto(origin);
    await page.getByRole('button', { name: /^Start\b/ }).click();
    await pickTool(page, 'list_labels');
    assert.equal(await styleOf(button(page, 'Execute'), 'colorScheme'), 'dark');
  });
});
