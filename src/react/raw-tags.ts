const LOOK_MS = 50;
const GIVE_UP_MS = 60_000;

/** React has no public way to ask. It keeps the props on each node that it has made or hydrated. */
function propsOf(element: Element): object | undefined {
  const key = Object.keys(element).find((name) => name.startsWith('__reactProps$'));
  return key === undefined ? undefined : (Reflect.get(element, key) as object);
}

/**
 * React sets neither properties nor listeners on a custom element that it hydrates. This sets them once, as React does
 * on one that it creates, for the tags that came in the page's HTML.
 * @param properties Those of each tag.
 */
export function completeHydratedTags(properties: Record<string, string[]>): void {
  if (typeof document === 'undefined') return;
  const done = new WeakSet<Element>();
  const until = performance.now() + GIVE_UP_MS;
  const look = (): void => {
    const waiting = [...document.querySelectorAll(Object.keys(properties).join())].filter((tag) => !done.has(tag));
    for (const tag of waiting) {
      const props = propsOf(tag);
      if (props) done.add(tag);
      for (const [name, value] of Object.entries(props ?? {})) {
        if (properties[tag.localName]?.includes(name)) Reflect.set(tag, name, value);
        else if (name.startsWith('onmcp-') && value)
          tag.addEventListener(name.slice('on'.length), value as EventListener);
      }
    }
    const isOver = document.readyState !== 'loading' && waiting.every((tag) => done.has(tag));
    if (!isOver && performance.now() < until) setTimeout(look, LOOK_MS);
  };
  look();
}
