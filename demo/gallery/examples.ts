export interface Example {
  tag: keyof HTMLElementTagNameMap;
  about: string;
  markup: string;
  /** What a blank page must supply for the tag to show something. The gallery has both already. */
  needs?: keyof typeof SETUPS;
  /** What an attribute cannot carry. */
  properties?: Record<string, unknown>;
}

const BUNDLE = '/node_modules/mcp-inspector-elements/dist/browser/mcp-inspector-elements.js';

const SETUPS = {
  server: `// Your server's address. It must allow this page's origin by CORS.
getInspector().connect({ url: 'http://localhost:3000/mcp' }).catch(console.error);`,
  calls: `// Or give getInspector() your backend as a source.
await getInspector().importCalls([{
  id: 'story-quote', sessionId: 'session-1', clientName: 'support-agent',
  toolName: 'quote_order', input: { sku: 'MUG-STN', quantity: 2 },
  result: { content: [{ type: 'text', text: 'The total is 14.' }] },
  startedAt: '2026-03-02T09:30:00Z', durationMs: 240,
  review: { rating: 'bad', comment: 'Two mugs cost 28' },
}]);`,
};

export const EXAMPLES: Example[] = [
  {
    tag: 'mcp-call',
    about: 'One call, for a chat transcript. Given .call it opens no database; call-id shows one from the history.',
    markup: '<mcp-call open></mcp-call>',
    properties: {
      call: {
        id: 'call-1',
        toolName: 'track_parcel',
        input: { code: 'PK1042' },
        result: { content: [{ type: 'text', text: 'Parcel PK1042 is out for delivery.' }] },
        startedAt: '2026-03-02T09:30:00Z',
        durationMs: 240,
      },
    },
  },
  {
    tag: 'mcp-tool-runner',
    needs: 'server',
    about: '"Try it" for one tool.',
    markup: '<mcp-tool-runner tool="search_products"></mcp-tool-runner>',
    properties: { input: { query: 'mug' } },
  },
  {
    tag: 'mcp-tool-card',
    needs: 'server',
    about: "A tool's definition, with room for buttons of your own.",
    markup: `<mcp-tool-card name="set_stock">
  <a slot="actions" href="#mcp-tools">Try it</a>
</mcp-tool-card>`,
  },
  {
    tag: 'mcp-annotation-badges',
    about: 'The hints that a tool declares.',
    markup: '<mcp-annotation-badges></mcp-annotation-badges>',
    properties: { annotations: { destructiveHint: true, idempotentHint: true, openWorldHint: true } },
  },
  {
    tag: 'mcp-history',
    needs: 'calls',
    about: 'Every call, with filters. With a tool attribute, the flagged, unrated and archived records of that tool.',
    markup: `<mcp-history>
  <p slot="empty">No orders yet.</p>
</mcp-history>`,
  },
  {
    tag: 'mcp-sessions-table',
    needs: 'calls',
    about: 'Who called, and how much. Picking a row filters the history above.',
    markup: '<mcp-sessions-table limit="5"></mcp-sessions-table>',
  },
  {
    tag: 'mcp-stats',
    needs: 'calls',
    about: 'Calls, failures, times and tokens for each tool.',
    markup: '<mcp-stats></mcp-stats>',
  },
  {
    tag: 'mcp-flagged',
    needs: 'calls',
    about: 'The wrong answers, and what changed since.',
    markup: '<mcp-flagged></mcp-flagged>',
  },
  {
    tag: 'mcp-provider',
    needs: 'calls',
    about: 'Gives the tags inside it a store, a server, or limits. This one lets its user do nothing but read.',
    markup: `<mcp-provider actions="">
  <mcp-call call-id="story-quote" open></mcp-call>
</mcp-provider>`,
  },
  {
    tag: 'mcp-tools',
    needs: 'server',
    about: 'Find a tool, and call it.',
    markup: '<mcp-tools tool="quote_order"></mcp-tools>',
  },
  {
    tag: 'mcp-prompts',
    needs: 'server',
    about: 'Fill in a prompt, and insert it.',
    markup: '<mcp-prompts></mcp-prompts>',
  },
  {
    tag: 'mcp-resources',
    needs: 'server',
    about: "Read a server's resources.",
    markup: '<mcp-resources></mcp-resources>',
  },
  {
    tag: 'mcp-servers',
    needs: 'server',
    about: 'Connect servers, and see what they report.',
    markup: '<mcp-servers></mcp-servers>',
  },
  { tag: 'mcp-log', needs: 'server', about: 'The traffic in both directions.', markup: '<mcp-log></mcp-log>' },
  { tag: 'mcp-tests', needs: 'server', about: "The project's saved tests.", markup: '<mcp-tests></mcp-tests>' },
  {
    tag: 'mcp-sync',
    needs: 'calls',
    about: 'Links the folder where your agent reads the flags.',
    markup: '<mcp-sync></mcp-sync>',
  },
  {
    tag: 'mcp-inspector',
    needs: 'server',
    about: 'All of them, as one panel.',
    markup: '<mcp-inspector></mcp-inspector>',
  },
];

/** A whole page, for a site that serves its `node_modules`. */
export function codeOf({ tag, markup, needs, properties = {} }: Example): string {
  const assignments = Object.entries(properties).map(
    ([name, value]) => `document.querySelector('${tag}').${name} = ${JSON.stringify(value, null, 2)};`,
  );
  const load = needs ? `import { getInspector } from '${BUNDLE}';` : `import '${BUNDLE}';`;
  const script = [load, ...assignments, ...(needs ? [SETUPS[needs]] : [])].join('\n\n').replace(/^(?=.)/gm, '  ');
  return `${markup}\n<script type="module">\n${script}\n</script>`;
}
