import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';

/** Starts a copy of the sample server inside this page, and returns the client's end of its transport. */
export async function inPageServer(): Promise<Transport> {
  const [{ InMemoryTransport }, { createSampleServer }] = await Promise.all([
    import('@modelcontextprotocol/sdk/inMemory.js'),
    import('./sample-server/server.js'),
  ]);
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await createSampleServer().connect(serverEnd);
  return clientEnd;
}
