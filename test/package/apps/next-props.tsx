'use client';
import { getInspector } from 'mcp-inspector-elements';
import { McpAnnotationBadges, McpCall, McpHistory, McpProvider } from 'mcp-inspector-elements/react';
import { createContext, useContext, useEffect, useState } from 'react';

const Currency = createContext('');
const call = (id: string, server: string, toolName: string) => ({
  id,
  server,
  toolName,
  startedAt: '2026-01-05T10:00:00Z',
  result: { content: [] },
});

function Refund({ id }: { id: string }) {
  const [presses, setPresses] = useState(0);
  return (
    <button onClick={() => setPresses(presses + 1)}>{`Refund ${id} in ${useContext(Currency)}: ${presses}`}</button>
  );
}

export default function Props() {
  const [heard, setHeard] = useState<string[]>([]);
  const hear = (word: string) => setHeard((earlier) => [...earlier, word]);
  useEffect(() => {
    void getInspector('props').importCalls([
      call('a', 'shop', 'find'),
      call('b', 'shop', 'pay'),
      call('c', 'docs', 'find'),
    ]);
  }, []);
  return (
    <Currency value="EUR">
      <McpProvider store="props">
        <section id="components">
          <McpAnnotationBadges annotations={{ destructiveHint: true }} />
          <McpHistory
            serverName="shop"
            filter={{ tool: 'find' }}
            columns={['tool', { id: 'refund', render: ({ id }) => <Refund id={id} /> }]}
            onMcpFilterChange={() => hear('component')}
          />
          <McpCall callId="b" />
        </section>
        <section id="raw">
          <mcp-annotation-badges annotations={{ destructiveHint: true }} />
          <mcp-history serverName="shop" filter={{ tool: 'find' }} onmcp-filter-change={() => hear('raw')} />
          <mcp-call callId="b" />
        </section>
        <output>{heard.join()}</output>
      </McpProvider>
    </Currency>
  );
}
