import { FAILS, read } from './calls.mjs';
import { installPython } from './python.mjs';

export function install({ cache, site }) {
  const python = installPython(cache);
  const fetch = (path, input, rest) => read('fetch', { url: site + path, ...input }, rest);
  return {
    // If it found Node on its PATH, it would install a page reader from npm during a call.
    entry: ({ run }) => ({ command: [python, '-m', 'mcp_server_fetch'], env: { PATH: run } }),
    readOnly: [{ tool: 'fetch' }],
    bugsPerCall: 8,
    calls: [fetch('/shop'), fetch('/status'), fetch('/quote.json'), fetch('/headers.txt'), fetch('/gone', {}, FAILS)],
  };
}
