import type { NodeFiles } from '../node-files.js';
import { asset, loadSite, type Site } from './site.js';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="3" fill="#0b62d6"/><path d="M5 13V3.5h6.5L9.7 6l1.8 2.5H5" fill="none" stroke="#fff" stroke-width="1.5" stroke-linejoin="round"/></svg>`;
const STYLE = ':root{color-scheme:light dark}body{margin:0}mcp-inspector{height:100dvh;border:0}';

/** The page that `open` serves. It tells which project it is for, so a tab without a token still finds its history. */
export async function panelSite(bundleFolder: string, files: NodeFiles): Promise<Site> {
  const { id, fingerprint } = files.describe();
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>MCP inspector</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/page.css">
<script type="module" src="/open-page.js"></script>
<main data-project="${id}" data-fingerprint='${JSON.stringify(fingerprint)}'></main>
</html>`;
  return (await loadSite(bundleFolder))
    .set('/index.html', asset('index.html', page))
    .set('/page.css', asset('page.css', STYLE))
    .set('/icon.svg', asset('icon.svg', ICON));
}
