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
