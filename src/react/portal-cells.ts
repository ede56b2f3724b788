import { createElement, type ReactNode, useMemo, useReducer, useState } from 'react';
import { createPortal } from 'react-dom';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import { html } from 'lit';
import type { HostColumn, ListedCall } from '../components/history/columns.js';

interface Cell {
  key: number;
  columnId: string;
  call: ListedCall;
}

/** The cells on screen, by the element that React fills. */
type Cells = Map<HTMLElement, Cell>;

let made = 0;

class PortalTarget extends AsyncDirective {
  private readonly target = document.createElement('span');
  private readonly key = ++made;
  private show?: (isShown: boolean) => void;

  render(cells: Cells, changed: () => void, columnId: string, call: ListedCall): HTMLElement {
    this.show = (isShown) => {
      if (isShown) cells.set(this.target, { key: this.key, columnId, call });
      else cells.delete(this.target);
      changed();
    };
    this.show(this.isConnected);
    return this.target;
  }

  protected override disconnected(): void {
    this.show?.(false);
  }

  protected override reconnected(): void {
    this.show?.(true);
  }
}

const portalTarget = directive(PortalTarget);

/** Renders a host's column in React, so that it may give JSX, with the host's components and context. */
function CellContent({ render, call }: { render: HostColumn['render']; call: ListedCall }): ReactNode {
  let content: unknown;
  try {
    content = render?.(call);
  } catch (error) {
    // One call that lacks a field must not take the page down.
    if (!(error instanceof Error)) throw error;
    return `This column failed: ${error.message}`;
  }
  if (!(content instanceof Node)) return content as ReactNode;
  return createElement('span', { ref: (span: HTMLElement | null) => span?.replaceChildren(content) });
}

/** Gives the columns for the tag, and the portals that fill their cells. */
export function usePortalCells(given: unknown): { columns: unknown; portals: ReactNode } {
  const [cells] = useState<Cells>(() => new Map());
  const [, changed] = useReducer((count: number) => count + 1, 0);
  const list = Array.isArray(given) ? (given as (string | HostColumn)[]) : undefined;
  const own =
    list?.flatMap((column) => (typeof column === 'object' && typeof column?.render === 'function' ? column : [])) ?? [];
  // The tag draws every row again for a new function, so it gets one for each id.
  const ids = JSON.stringify(own.map(({ id }) => id));
  const renders = useMemo(
    () =>
      new Map(
        (JSON.parse(ids) as string[]).map((id) => [
          id,
          (call: ListedCall) => html`${portalTarget(cells, changed, id, call)}`,
        ]),
      ),
    [cells, ids],
  );
  const columns = list?.map((column) =>
    own.includes(column as HostColumn)
      ? { ...(column as HostColumn), render: renders.get((column as HostColumn).id) }
      : column,
  );
  const portals = [...cells].map(([target, { key, columnId, call }]) => {
    const { render } = own.find(({ id }) => id === columnId) ?? {};
    return createPortal(createElement(CellContent, { render, call }), target, key);
  });
  return { columns: columns ?? given, portals };
}
