import type { Tool } from 'mcp-inspector-elements';
import 'mcp-inspector-elements/react';
import { useState } from 'react';

export function App({ server }: { server: string }) {
  const [tool, setTool] = useState<Tool>();
  return (
    <mcp-provider server={server} store="react">
      <mcp-tools onmcp-tool-select={(event) => setTool(event.detail.tool)} />
      <aside>
        <mcp-tool-card tool={tool} />
      </aside>
      {/* @ts-expect-error A limit is a number. */}
      <mcp-sessions-table limit="many" />
    </mcp-provider>
  );
}
