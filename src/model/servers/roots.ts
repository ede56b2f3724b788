/** A `file://` URI for each line that is not blank. Throws for a line that is neither that nor an absolute path. */
export function parseRoots(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  return lines.filter(Boolean).map((line) => {
    if (/^file:\/\//i.test(line) && URL.canParse(line)) return new URL(line).href;
    const isWindows = /^([a-z]:[\\/]|\\\\)/i.test(line);
    if (!isWindows && !line.startsWith('/')) throw new Error(`"${line}" is not an absolute path or a file:// URI.`);
    const path = encodeURI(isWindows ? line.replaceAll('\\', '/') : line).replace(/[#?]/g, encodeURIComponent);
    return new URL(`file:${path.startsWith('//') ? '' : path.startsWith('/') ? '//' : '///'}${path}`).href;
  });
}

/** The URI of a test's root, which may be relative to the project. */
export function rootUri(root: string, projectUri: string | undefined): string {
  if (/^(file:\/\/|[a-z]:[\\/]|\\\\|\/)/i.test(root)) return parseRoots(root)[0] ?? root;
  if (!projectUri)
    throw new Error(
      `The root "${root}" is relative, and a page is not told where a linked folder is. Use open, or test.`,
    );
  return new URL(`./${root.split(/[\\/]/).map(encodeURIComponent).join('/')}`, `${projectUri}/`).href.replace(
    /(?<!\/)\/$/,
    '',
  );
}

/** A root as a test that is shared should hold it: relative, if it lies in the project. */
export function portableRoot(uri: string, projectUri: string | undefined): string {
  if (!projectUri || !`${uri}/`.startsWith(`${projectUri}/`)) return uri;
  return decodeURIComponent(uri.slice(projectUri.length + 1)) || '.';
}
