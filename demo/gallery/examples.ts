export interface Example {
  tag: keyof HTMLElementTagNameMap;
  about: string;
  markup: string;
  /** What an attribute cannot carry. */
  properties?: Record<string, unknown>;
}

/** The gallery runs exactly the code that it shows. */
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
    about: '"Try it" for one tool.',
    markup: '<mcp-tool-runner tool="search_products"></mcp-tool-runner>',
    properties: { input: { query: 'mug' } },
  },
  {
    tag: 'mcp-tool-card',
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
    about: 'Every call, with filters. With a tool attribute, the flagged, unrated and archived records of that tool.',
    markup: `<mcp-history>
  <p slot="empty">No orders yet.</p>
</mcp-history>`,
  },
  {
    tag: 'mcp-sessions-table',
    about: 'Who called, and how much. Picking a row filters the history above.',
    markup: '<mcp-sessions-table limit="5"></mcp-sessions-table>',
  },
  { tag: 'mcp-stats', about: 'Calls, failures, times and tokens for each tool.', markup: '<mcp-stats></mcp-stats>' },
  { tag: 'mcp-flagged', about: 'The wrong answers, and what changed since.', markup: '<mcp-flagged></mcp-flagged>' },
  {
    tag: 'mcp-provider',
    about: 'Gives the tags inside it a store, a server, or limits. This one lets its user do nothing but read.',
    markup: `<mcp-provider actions="">
  <mcp-call call-id="story-quote" open></mcp-call>
</mcp-provider>`,
  },
  { tag: 'mcp-tools', about: 'Find a tool, and call it.', markup: '<mcp-tools tool="quote_order"></mcp-tools>' },
  { tag: 'mcp-prompts', about: 'Fill in a prompt, and insert it.', markup: '<mcp-prompts></mcp-prompts>' },
  { tag: 'mcp-resources', about: "Read a server's resources.", markup: '<mcp-resources></mcp-resources>' },
  { tag: 'mcp-servers', about: 'Connect servers, and see what they report.', markup: '<mcp-servers></mcp-servers>' },
  { tag: 'mcp-log', about: 'The traffic in both directions.', markup: '<mcp-log></mcp-log>' },
  { tag: 'mcp-tests', about: "The project's saved tests.", markup: '<mcp-tests></mcp-tests>' },
  { tag: 'mcp-sync', about: 'Links the folder where your agent reads the flags.', markup: '<mcp-sync></mcp-sync>' },
  { tag: 'mcp-inspector', about: 'All of them, as one panel.', markup: '<mcp-inspector></mcp-inspector>' },
];

export function codeOf({ tag, markup, properties = {} }: Example): string {
  const assignments = Object.entries(properties).map(
    ([name, value]) => `document.querySelector('${tag}').${name} = ${JSON.stringify(value, null, 2)};`,
  );
  const script = [`import 'mcp-inspector-elements';`, '', ...assignments].join('\n').replace(/^(?=.)/gm, '  ');
  return assignments.length ? `${markup}\n<script type="module">\n${script}\n</script>` : markup;
}
