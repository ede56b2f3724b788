// The client that the suite runs: our transport, reached as `open` reaches it, with a script in the user's place.
import { contentOf, defaultsText } from '../../src/model/servers/elicitation.ts';
import { hostServer } from '../../src/node/servers/host-server.ts';
import { Connection } from '../../src/transport/connection/connection.ts';
import { judgeInVm } from '../../src/node/run-in-vm.ts';

const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT = '{}' } = process.env;
const context = JSON.parse(MCP_CONFORMANCE_CONTEXT);
const oauth = {
  clientId: context.client_id,
  clientSecret: context.client_secret,
  privateKey: context.private_key_pem,
  // The name that the suite expects. Nobody requests it.
  clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
};

/** The suite's authorization server agrees at once, and redirects to our callback. */
const openBrowser = async (url) => void (await (await fetch(url)).text());

const SAMPLES = { string: 'text', number: 2, integer: 2, boolean: true };

/** Fills in only the fields that have no default, and leaves the others as the form first shows them. */
async function onRequest({ method, params }) {
  if (method === 'roots/list') return { roots: [] };
  const fields = Object.entries(params.requestedSchema?.properties ?? {}).filter(([, field]) => !('default' in field));
  const content = fields.map(([name, field]) => [name, SAMPLES[field.type]]);
  return {
    action: 'accept',
    content: { ...contentOf(defaultsText(params.requestedSchema ?? {})), ...Object.fromEntries(content) },
  };
}

function argumentsFor({ inputSchema: { properties = {}, required = [] } = {} }, tools) {
  // One scenario wants the first tool's schema sent back, to see that it was kept whole.
  if (required.includes('schema')) return { schema: tools[0].inputSchema };
  return Object.fromEntries(required.map((name) => [name, SAMPLES[properties[name]?.type]]));
}

// These are reached as `test` and `call` reach them, with no browser.
const isAlone = scenario.startsWith('auth/client-credentials-');
const hosted = hostServer({ url: process.argv.at(-1), oauth }, isAlone ? undefined : { openBrowser });
const connection = await Connection.open({ hosted }, { onRequest, judgeOutput: judgeInVm });
try {
  const { capabilities } = connection.info;
  const tools = scenario === 'initialize' ? [] : (await connection.list('tools')).items;
  const calls = context.toolCalls ?? tools.map((tool) => ({ name: tool.name, arguments: argumentsFor(tool, tools) }));
  for (const { name, arguments: args } of calls) {
    const { status, error } = await connection.callTool(
      tools.find((tool) => tool.name === name),
      args,
    );
    console.log(name, status, error?.message ?? '');
  }
  if (capabilities.resources) {
    for (const { uri } of (await connection.list('resources')).items)
      await connection.request('resources/read', { uri });
  }
  if (capabilities.prompts) {
    for (const { name } of (await connection.list('prompts')).items) await connection.request('prompts/get', { name });
  }
} finally {
  await connection.close();
}
