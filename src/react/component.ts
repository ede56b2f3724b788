import { createComponent } from '@lit/react';
import * as React from 'react';
import { usePortalCells } from './portal-cells.js';

type Props = Record<string, unknown>;

/** An object that is written in the JSX is a new one at each render. */
function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  const isPlain = (value: unknown): value is Props =>
    Array.isArray(value) || (value as Props | undefined)?.constructor === Object;
  if (!isPlain(a) || !isPlain(b)) return false;
  return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

/** Sets only what has changed. @lit/react sets all at each render, which would undo the user's own filter. */
function useProperties(element: React.RefObject<HTMLElement | null>, properties: Props): void {
  const last = React.useRef<Props>({});
  React.useLayoutEffect(() => {
    const changed = Object.entries(properties).filter(([name, value]) => !isSame(value, last.current[name]));
    Object.assign(element.current ?? {}, Object.fromEntries(changed));
    last.current = properties;
  });
}

/**
 * A tag as a React component. The tag waits until it is hydrated and has its properties.
 * @param events The name of each listener's prop, and its event.
 */
export function componentOf(
  tagName: string,
  elementClass: new () => HTMLElement,
  names: string[],
  events: Record<string, string>,
): React.ElementType {
  const Tag = createComponent({ react: React, tagName, elementClass, events }) as React.ElementType;
  const Component = React.forwardRef<HTMLElement | null, Props>((props, ref) => {
    const element = React.useRef<HTMLElement>(null);
    const { columns, portals } = usePortalCells(props.columns);
    const given: Props = { ...props, columns };
    useProperties(element, Object.fromEntries(names.map((name) => [name, given[name]])));
    React.useImperativeHandle<HTMLElement | null, HTMLElement | null>(ref, () => element.current, []);
    const others = Object.fromEntries(Object.entries(props).filter(([name]) => !names.includes(name)));
    const tag = React.createElement(Tag, { ...others, 'defer-hydration': '', ref: element });
    return React.createElement(React.Fragment, null, tag, portals);
  });
  return Object.assign(Component, { displayName: tagName });
}
