// node stdio.mjs sdk1|sdk2|modern-only [START_DELAY_MS]
import { setTimeout as sleep } from 'node:timers/promises';

const [kind, delayMs = 0] = process.argv.slice(2);
await sleep(Number(delayMs));

if (kind === 'sdk1') {
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  const { sdk1Server } = await import('./sdk1.mjs');
  await sdk1Server().connect(new StdioServerTransport());
} else {
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  const { createFeatures } = await import('./features.mjs');
  const { sdk2Server } = await import('./sdk2.mjs');
  const features = createFeatures();
  serveStdio(() => sdk2Server(features), { legacy: kind === 'modern-only' ? 'reject' : 'serve' });
}
