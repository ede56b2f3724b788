import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/cfworker';
import { z } from 'zod';
import { Shop } from './shop.js';

const sku = z
  .string()
  .describe('A product SKU')
  .meta({ examples: ['BEAN-250'] });
const say = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

function addCatalogueTools(server: McpServer, shop: Shop): void {
  server.registerTool(
    'search_products',
    {
      title: 'Search products',
      description: 'Finds products whose name or SKU contains the query.',
      inputSchema: {
        query: z
          .string()
          .describe('Part of a name or SKU')
          .meta({ examples: ['beans'] }),
      },
      annotations: { readOnlyHint: true },
    },
    ({ query }) => say(JSON.stringify(shop.search(query))),
  );
  server.registerTool(
    'set_stock',
    {
      title: 'Set stock',
      description: 'Sets how many units of a product are on the shelf.',
      inputSchema: { sku, stock: z.number().int().min(0).describe('Units on the shelf') },
      annotations: { destructiveHint: false, idempotentHint: true },
    },
    (input) => {
      const product = Object.assign(shop.find(input.sku), { stock: input.stock });
      return say(`${product.name}: ${product.stock} in stock.`);
    },
  );
  server.registerTool(
    'remove_product',
    {
      title: 'Remove product',
      description: 'Takes a product out of the catalogue until the server restarts.',
      inputSchema: { sku: sku.meta({ examples: ['FILT-100'] }) },
      annotations: { destructiveHint: true },
    },
    (input) => say(`Removed ${shop.remove(input.sku).name}.`),
  );
}

function addOrderTools(server: McpServer, shop: Shop): void {
  const line = z.object({
    sku,
    quantity: z
      .number()
      .int()
      .min(1)
      .meta({ examples: [3] }),
  });
  server.registerTool(
    'quote_order',
    {
      title: 'Quote an order',
      description: 'Prices an order: unit price times quantity, plus 4.50 shipping below 50. BEAN-250 costs 9.',
      inputSchema: { items: z.array(line).min(1).describe('The order lines') },
      outputSchema: { subtotal: z.number(), shipping: z.number(), total: z.number() },
      annotations: { readOnlyHint: true, idempotentHint: true },
    },
    ({ items }) => {
      const quote = shop.quote(items);
      return { ...say(JSON.stringify(quote)), structuredContent: { ...quote } };
    },
  );
  server.registerTool(
    'track_parcel',
    {
      title: 'Track a parcel',
      description: 'Asks the carrier where a parcel is. The carrier is simulated: nothing leaves this machine.',
      inputSchema: {
        code: z
          .string()
          .regex(/^PK\d{4}$/)
          .describe('PK and four digits')
          .meta({ examples: ['PK1042'] }),
      },
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    ({ code }) => {
      const stages = ['at the depot', 'on its way', 'out for delivery', 'delivered'];
      return say(`Parcel ${code} is ${stages[Number(code.slice(2)) % stages.length]}.`);
    },
  );
}

function addLibrary(server: McpServer, shop: Shop): void {
  server.registerPrompt(
    'describe_product',
    {
      description: 'Asks for a line for the shop window.',
      argsSchema: { sku: z.string().describe('Such as MUG-STN') },
    },
    (input) => {
      const text = `Write one line that sells this: ${shop.find(input.sku).name}.`;
      return { messages: [{ role: 'user', content: { type: 'text', text } }] };
    },
  );
  server.registerResource('catalogue', 'shop://catalogue', { mimeType: 'application/json' }, ({ href }) => ({
    contents: [{ uri: href, mimeType: 'application/json', text: JSON.stringify(shop.search('')) }],
  }));
}

/** A shop with five tools, all four hints, and one wrong answer. */
export function createSampleServer(): McpServer {
  const server = new McpServer(
    { name: 'sample-shop', title: 'Sample coffee shop', version: '1.0.0' },
    {
      instructions: 'One of these tools gives a wrong answer. Find it, and mark the result Bad.',
      // The default validator compiles code, which a strict page forbids.
      jsonSchemaValidator: new CfWorkerJsonSchemaValidator(),
    },
  );
  const shop = new Shop();
  addOrderTools(server, shop);
  addCatalogueTools(server, shop);
  addLibrary(server, shop);
  return server;
}
