import { randomBytes } from 'node:crypto';

const escape = (text: string): string => text.replace(/[&"<]/g, (char) => `&#${char.charCodeAt(0)};`);

/** The panel's page. `media` is the address of the extension's media folder, as the webview sees it. */
export function pageHtml(media: string, folderUri: string): string {
  const nonce = randomBytes(18).toString('base64');
  // A URL that the user adds in the panel connects from the page, so `connect-src` stays open.
  const policy =
    `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data: blob:; ` +
    "media-src data: blob:; worker-src blob:; frame-src 'self'; connect-src http: https:; base-uri 'none'; form-action 'none'";
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>MCP Inspector</title>
<link rel="stylesheet" nonce="${nonce}" href="${escape(media)}/page.css">
<script type="module" nonce="${nonce}" src="${escape(media)}/page.js"></script>
</head>
<body data-folder="${escape(folderUri)}"><main></main></body>
</html>`;
}
