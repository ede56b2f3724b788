// The manual's HTML, scripts and styles, taken from its Markdown and run in a browser.
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { inRepo, startOpen } from '../support/cli.mjs';
import { BLOCKS, examplesIn, manualProject } from '../support/manual.mjs';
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
  assert.deepEqual(unused(), ['docs/embedding.md#react-and-vue (vue)', 'docs/guides/dashboard.md#nextjs (tsx)']),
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
    const page = await show(t, `<style>${css}</style>${html}`);
    await page.getByText('Your assistant has not looked').waitFor();
    assert.equal(await styleOf(button(page, 'Import calls'), 'fontWeight'), '600');
    await page.getByRole('searchbox', { name: 'Search prompts' }).waitFor();
  });

  test('HTML and scripts each run as they are pasted into a blank page', async (t) => {
    const { url } = await serveSdk2(t, { cors: true });
    const client = await bundled("export * from '@modelcontextprotocol/client'");
    const imports = {
      ...IMPORTS,
      '@modelcontextprotocol/client': '/client.js',
      'mcp-inspector-elements/records': '/records.js',
    };
    const files = {
      '/client.js': client,
      '/records.js': await bundled("export * from 'mcp-inspector-elements/records'"),
    };
    const guard = ({ url }, response) => url.startsWith('/api/') && response.end('{"calls":[],"sessions":[]}');
    for (const { lang, text, place } of BLOCKS.filter(
      ({ lang, text }) => /^(html|js)$/.test(lang) && !text.includes('node:'),
    )) {
      const code = text.replace('http://localhost:3000/mcp', url);
      const body = `${lang === 'js' ? script(code, 'window.hasEnded = true;') : code + script('window.hasEnded = true;')}`;
      const html = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>${body}`;
      const page = await show(t, '', { pages: { ...files, '/index.html': html }, guard });
      await page.waitForFunction(() => window.hasEnded);
      await page.locator('p.loading').first().waitFor({ state: 'detached' });
      assert.deepEqual(
        [await page.locator(':not(:defined)').count(), await page.getByRole('alert').count()],
        [0, 0],
        place,
      );
      await page.close();
    }
  });

  test('dashboard guide makes a page that lists, rates and logs out', async (t) => {
    const guide = (anchor, language) => take(`docs/guides/dashboard.md#${anchor}`, language)[0];
    const list = JSON.parse(guide('1-give-the-tags-your-backend', 'json'));
    async function backend(request, response) {
      const [, path] = /^\/api\/(.*)/.exec(request.url) ?? [];
      if (path === 'review') list.calls[0].review = (await json(request)).review;
      return path && response.end(JSON.stringify({ sessions: [], calls: list, call: list.calls[0] }[path] ?? {}));
    }
    const html = `<style>${guide('3-match-your-theme', 'css')}</style>${guide('1-give-the-tags-your-backend', 'html')}`;
    const page = await show(t, html, { guard: backend });
    const row = rows(page).filter({ hasText: 'u-17' });
    await row.locator('.toggle').click();
    assert.match(await styleOf(row, 'fontFamily'), /^Georgia/);
    await row.getByRole('textbox', { name: 'Comment' }).fill('Three');
    await button(page, 'Log out').click();
    await row.waitFor({ state: 'detached' });
    assert.equal(list.calls[0].review.comment, 'Three');
  });

  test('router keeps the view in the address, whatever else is there', async (t) => {
    const html = take('docs/guides/dashboard.md#2-keep-the-view-in-the-address', 'html')[0];
    const page = await show(t, html + script(take('docs/backends.md#copying-calls-in', 'js')), {
      path: '/?utm_source=x',
    });
    await page.getByLabel('Filter by tool').selectOption('search');
    await rows(page).locator('.toggle').click();
    await page.waitForURL(/call=c1$/);
    await page.reload();
    const [request] = await Promise.all([page.waitForRequest('**/api/review'), button(page, 'Good').click()]);
    assert.deepEqual(request.postDataJSON(), { id: 'c1', rating: 'good', comment: '' });
    assert.equal(await page.getByLabel('Filter by tool').inputValue(), 'search');
  });

  test('own column and drawer show a call', async (t) => {
    const page = await show(
      t,
      take('docs/embedding.md#your-own-columns', 'html') + script(take('docs/backends.md#copying-calls-in', 'js')),
    );
    await page.getByRole('link', { name: 'c1' }).waitFor();
    await rows(page).locator('.toggle').click();
    await page.getByRole('dialog').getByText('42 ms').first().waitFor();
  });

  test('scripts observe, sign in and refuse', async (t) => {
    const guard = ({ url, headers }, response) =>
      url.endsWith('?private') && headers.authorization !== 'Bearer renewed' && response.writeHead(401).end();
    const { url } = await serveSdk2(t, { cors: true, guard });
    const example = (place, address, more = '') =>
      bundled(take(place, 'js')[0].replace('http://localhost:3000/mcp', address) + more, {
        external: Object.keys(IMPORTS),
      });
    const pages = {
      '/observe.js': await example(
        'docs/embedding.md#calls-that-the-inspector-did-not-make',
        url,
        "await client.callTool({ name: 'echo', arguments: { by: 'observed' } });",
      ),
      '/sign-in.js': await example('docs/embedding.md#signing-in', `${url}?private`),
      '/refuse.js': await example(
        'docs/backends.md#refusing-calls',
        '',
        "window.outcome = await getInspector().callTool({ tool: 'refund' }).catch(() => 'refused');",
      ),
    };
    const code = script(...Object.keys(pages).map((path) => `await import('${path}');`));
    const token = ({ url }, response) => url === '/api/token' && response.end('renewed');
    const page = await show(t, `<mcp-history></mcp-history>${code}`, { pages, guard: token });
    assert.equal(await (await page.waitForFunction(() => window.outcome)).jsonValue(), 'refused');
    await rows(page).filter({ hasText: 'observed' }).waitFor();
  });

  test("route for agents serves a caller's flags, and refuses a stranger", async () => {
    const call = {
      id: 'c1',
      toolName: 'sum',
      startedAt: '2026-01-05T10:00:00Z',
      result: {},
      review: { rating: 'bad' },
    };
    const root = manualProject({ 'route.js': take('docs/backends.md#flags-for-an-agent', 'js')[0] });
    const { recordsRoute } = await import(pathToFileURL(join(root, 'route.js')));
    const route = recordsRoute(
      (header) => header && { listCalls: async () => ({ calls: [call] }), getCall: async () => call },
    );
    assert.equal((await route(new Request('http://localhost/'))).status, 401);
    const answer = await route(new Request('http://localhost/', { headers: { authorization: 'Bearer a' } }));
    assert.equal((await answer.json()).records.sum[0].id, 'c1');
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
    await page
      .getByRole('button', { name: /^Start\b/ })
      .first()
      .click();
    await pickTool(page, 'list_labels');
    assert.equal(await styleOf(button(page, 'Execute'), 'colorScheme'), 'dark');
  });
});
