// The made-up history that the demo opens on.
import type { ImportedCall, Inspector } from '../src/index.js';
import { Shop } from './sample-server/shop.js';

const TOLD = 'mcp-inspector-demo:story';
const MINUTE = 60_000;
const SESSION_CALLS = 48;

const FLAGGED_ID = 'story-quote';

type Said = Pick<ImportedCall, 'toolName' | 'input' | 'result' | 'annotations'>;

const say = (text: string): object => ({ content: [{ type: 'text', text }] });

const search = (query: string, found: object[]): Said => ({
  toolName: 'search_products',
  input: { query },
  result: say(JSON.stringify(found)),
  annotations: { readOnlyHint: true },
});

const quote = (sku: string, quantity: number, answer: object): Said => ({
  toolName: 'quote_order',
  input: { items: [{ sku, quantity }] },
  result: { ...say(JSON.stringify(answer)), structuredContent: answer },
  annotations: { readOnlyHint: true, idempotentHint: true },
});

const track = (code: string): Said => ({
  toolName: 'track_parcel',
  input: { code },
  result: say(`Parcel ${code} is out for delivery.`),
  annotations: { readOnlyHint: true, openWorldHint: true },
});

function at(id: string, clientName: string, minutesAgo: number, said: Said): ImportedCall {
  const startedAt = new Date(Date.now() - minutesAgo * MINUTE).toISOString();
  const durationMs = (said.annotations?.openWorldHint ? 240 : 6) + (Math.round(minutesAgo * 37) % 23);
  return { id, sessionId: `story-${clientName}`, clientName, server: 'sample-shop', startedAt, durationMs, ...said };
}

function flags(): ImportedCall[] {
  const flag = (comment: string): Pick<ImportedCall, 'review'> => ({ review: { rating: 'bad', comment } });
  return [
    {
      ...at('story-search', 'manual-check', 52, search('MUG', [])),
      ...flag('Capitals should not matter: we do sell a mug'),
    },
    {
      ...at(FLAGGED_ID, 'manual-check', 38, quote('MUG-STN', 4, { subtotal: 14, shipping: 4.5, total: 18.5 })),
      ...flag('Four mugs at 14 are 56, and ship for free'),
    },
  ];
}

/** An agent that answers customers, and now and then guesses a SKU. */
function busySession(shop: Shop): ImportedCall[] {
  const unknown = 'No product has the SKU "TEA-50". Use search_products to find one.';
  const rounds = shop.search('').flatMap(({ sku, name }, index) => {
    const word = name.toLowerCase().split(/\W/)[1] ?? '';
    return [
      search(word, shop.search(word)),
      quote(sku, 1, shop.quote([{ sku, quantity: 1 }])),
      index === 3
        ? { ...quote('TEA-50', 1, {}), result: { ...say(unknown), isError: true } }
        : track(`PK10${index * 4 + 42}`),
    ];
  });
  return Array.from({ length: SESSION_CALLS }, (_, index) =>
    at(`story-${index}`, 'support-agent', 30 - index * 0.57, rounds[index % rounds.length] as Said),
  );
}

/** Once for each browser, so that what the user then rates or deletes stays so. */
export async function tellStory(inspector: Inspector): Promise<void> {
  if (localStorage.getItem(TOLD)) return;
  const shop = new Shop();
  // Another browser may have put the flags in the project's records file already.
  const hasFlags = await inspector.getRecord(FLAGGED_ID).then(Boolean, () => false);
  await inspector.importCalls([...(hasFlags ? [] : flags()), ...busySession(shop)]);
  // The rerun that shows the search's fix comes after its flag, which is about the answer that was then the latest.
  const fixed = {
    ...at('story-search-again', 'manual-check', 41, search('MUG', shop.search('MUG'))),
    rerunOf: 'story-search',
  };
  if (!hasFlags) await inspector.importCalls([fixed]);
  localStorage.setItem(TOLD, 'told');
}
