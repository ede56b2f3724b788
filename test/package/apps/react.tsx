import type { Tool } from 'mcp-inspector-elements';
import 'mcp-inspector-elements/react';
import { StrictMode, useState } from 'react';

export function App({ server }: { server: string }) {
  const [tool, setTool] = useState<Tool>();
  const [ratings, setRatings] = useState<(string | null)[]>([]);
  return (
    <StrictMode>
      <mcp-provider server={server} store="react" actions={tool ? undefined : ''}>
        <mcp-tools onmcp-tool-select={(event) => setTool(event.detail.tool)} />
        <aside>
          <mcp-tool-card tool={tool} />
          <mcp-call
            call={{ id: 'call-1', toolName: 'quote', result: { content: [] }, startedAt: '2026-01-05T10:00:00Z' }}
            onmcp-review={({ detail }) => setRatings((earlier) => [...earlier, detail.rating])}
          />
          <output>{ratings.join()}</output>
        </aside>
        {/* @ts-expect-error A limit is a number. */}
        <mcp-sessions-table limit="many" />
      </mcp-provider>
    </StrictMode>
  );
}
