// A host's own SDK client. It is bundled and runs in the page.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** Connects, through `inspector.observe` if there is an inspector. `call(n)` makes n calls in a row, and times them. */
export async function connect(url, inspector) {
  const transport = new StreamableHTTPClientTransport(new URL(url));
  const client = new Client({ name: 'host', version: '1.0.0' });
  await client.connect(inspector ? inspector.observe(transport) : transport);
  await client.listTools();
  return {
    async call(count) {
      const start = performance.now();
      for (let n = 0; n < count; n++) await client.callTool({ name: 'echo', arguments: { message: `hello ${n}` } });
      return performance.now() - start;
    },
  };
}
