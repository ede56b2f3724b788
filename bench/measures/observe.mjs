import { json } from 'node:stream/consumers';
import { openUnattached } from '../support/browser.mjs';
import { againstBase, NOISY } from '../support/figures.mjs';
import { serveHost } from '../support/host-site.mjs';
import { serveTools } from '../support/server.mjs';

const CALLS = 1000;
const WARM_UP = 300;
const TIMEOUT_PER_RUN_MS = 180_000;

/** Runs in the page. */
async function compare({ url, runs, calls, warmUp }) {
  const { getInspector } = await import('/mcp-inspector-elements.js');
  const { connect } = await import('/host-client.js');
  const clients = { bare: await connect(url), observed: await connect(url, getInspector()) };
  const samples = { bare: [], observed: [] };
  for (const client of Object.values(clients)) await client.call(warmUp);
  for (let run = 0; run < runs; run++) {
    for (const name of run % 2 ? ['observed', 'bare'] : ['bare', 'observed']) {
      // The last writes of one turn must not slow the next.
      await new Promise((resolve) => setTimeout(resolve, 1200));
      samples[name].push(await clients[name].call(calls));
    }
  }
  // A recorder that dropped calls would look fast.
  await import('/in-page.js');
  document.body.append(document.createElement('mcp-history'));
  await window.bench.find('span', `${(warmUp + runs * calls).toLocaleString('en')} calls`);
  return samples;
}

export async function measure({ scope, runs }) {
  const { url } = await serveTools(scope, 20);
  const script = `<script type="module">
    const result = await (${compare})(${JSON.stringify({ url, runs: runs * NOISY, calls: CALLS, warmUp: WARM_UP })})
      .catch((error) => ({ error: error.message }));
    await fetch('/result', { method: 'POST', body: JSON.stringify(result) });
  </script>`;
  const { bare, observed, error } = await new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('The page never reported its times.')), runs * TIMEOUT_PER_RUN_MS);
    scope.after(() => clearTimeout(timer));
    const guard = async (request, response) => {
      if (request.url !== '/result') return false;
      resolve(await json(request));
      return response.end();
    };
    serveHost(scope, script, { guard })
      .then((origin) => openUnattached(scope, origin))
      .catch(reject);
  });
  if (error) throw new Error(error);
  return [againstBase('`observe` against the bare client, over 1,000 calls', observed, bare, 1.05)];
}
