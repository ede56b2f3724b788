// The dashboard's own widgets. They use a 1.x SDK client, which the inspector observes.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/cfworker';
import { getInspector } from '../src/index.js';
import './connect.js';
import { inPageServer } from './in-page-server.js';
import type { Product } from './sample-server/shop.js';

const FULL_SHELF = 50;
const LOW_STOCK = 12;

const stock = document.getElementById('stock') as HTMLTableElement;
const outcome = document.getElementById('outcome') as HTMLElement;
const client = new Client(
  { name: 'restocking-assistant', version: '1.0.0' },
  { jsonSchemaValidator: new CfWorkerJsonSchemaValidator() },
);

async function showStock(): Promise<Product[]> {
  const { content } = await client.callTool({ name: 'search_products', arguments: { query: '' } });
  const products = JSON.parse((content as [{ text: string }])[0].text) as Product[];
  stock.replaceChildren();
  for (const product of products) {
    const row = stock.insertRow();
    const meter = {
      max: FULL_SHELF,
      low: LOW_STOCK,
      optimum: FULL_SHELF,
      value: product.stock,
      ariaLabel: product.name,
    };
    row.append(Object.assign(document.createElement('th'), { scope: 'row', textContent: product.name }));
    row.insertCell().append(Object.assign(document.createElement('meter'), meter));
    row.insertCell().append(String(product.stock));
  }
  return products;
}

async function restock(): Promise<void> {
  const low = (await showStock()).filter((product) => product.stock < LOW_STOCK);
  for (const { sku } of low) await client.callTool({ name: 'set_stock', arguments: { sku, stock: FULL_SHELF } });
  await client.callTool({ name: 'track_parcel', arguments: { code: 'PK1042' } });
  await showStock();
  outcome.textContent = low.length
    ? `Restocked ${low.length} products. Its calls are below.`
    : 'Nothing is running low.';
}

async function start(): Promise<void> {
  await client.connect(getInspector().observe(await inPageServer(), { server: 'sample-shop' }));
  await client.listTools();
  await showStock();
}

const showFailure = (error: Error): void => void (outcome.textContent = error.message);
const started = start();
started.catch(showFailure);
document.getElementById('restock')?.addEventListener('click', () => void started.then(restock).catch(showFailure));
