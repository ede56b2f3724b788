import { property } from 'lit/decorators.js';
import { tracked } from '../../util/signals.js';
import { selfAndAncestors } from './ancestors.js';
import { WatchingElement } from './watching-element.js';

const ACTIONS = ['execute', 'rate', 'rerun', 'copy', 'delete', 'test', 'export', 'import'] as const;
export type Action = (typeof ACTIONS)[number];

const wordsOf = (list: string): string[] => list.toLowerCase().match(/[^\s,]+/g) ?? [];

/** The `actions` of one of our tags. A provider whose code has not come yet has only its attribute. */
function wordsOn(element: Element): string[] | undefined {
  if (!element.localName.startsWith('mcp-')) return undefined;
  const list = 'actions' in element ? element.actions : element.getAttribute('actions');
  return typeof list === 'string' ? wordsOf(list) : undefined;
}

/** An element whose host can say, on it or on a tag around it, what the user may do and which server shows. */
export class RestrictedElement extends WatchingElement {
  // Signals, since every element inside this one reads them.
  @tracked private actionList?: string;
  @tracked private ownScope?: string;

  /**
   * What the user may do here: any of `execute rate rerun copy delete test export import`. Left out, it allows all;
   * empty, none. A tag can only narrow what the tags around it allow.
   */
  @property({ reflect: true })
  get actions(): string | undefined {
    return this.actionList;
  }

  set actions(list: string | null | undefined) {
    const text = list?.toString();
    const unknown = wordsOf(text ?? '').filter((word) => !(ACTIONS as readonly string[]).includes(word));
    if (unknown.length && text !== this.actionList) {
      console.warn(`<${this.localName}>: unknown in "actions": ${unknown.join(' ')}. Use ${ACTIONS.join(' ')}.`);
    }
    this.actionList = text;
  }

  /** Limits the tools, calls and sessions that it shows to those of one server. Tags inside it follow. */
  @property({ attribute: 'server-name' })
  get serverName(): string | undefined {
    return this.ownScope;
  }

  set serverName(name: string | null | undefined) {
    this.ownScope = name || undefined;
  }

  /** The one server that this element shows, by its own `server-name` or that of a tag around it. */
  protected get scope(): string | undefined {
    return (selfAndAncestors(this) as this[]).find((tag) => tag instanceof RestrictedElement && tag.serverName)
      ?.serverName;
  }

  /** Whether every `actions` from here up to the page lists this one. */
  protected allows(action: Action): boolean {
    return selfAndAncestors(this).every((element) => wordsOn(element)?.includes(action) ?? true);
  }
}
