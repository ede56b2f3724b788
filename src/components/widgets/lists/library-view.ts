import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { ArgumentDraft } from '../../../inspector/workbench/argument-draft.js';
import type { ListKind, Server } from '../../../inspector/servers/server.js';
import { oneLine } from '../../../util/format.js';
import { displayName } from '../../../model/labels.js';
import type { Tool } from '../../../model/types.js';
import type { JsonObject } from '../../../util/json/json.js';
import { ShownLists } from '../../../inspector/servers/shown-lists.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import type { PrivateEventOf } from '../../base/private-events.js';
import '../notice-line.js';
import { descriptionView } from '../markdown/description-view.js';

import { baseStyles } from '../../base/styles/base.styles.js';
import { catalogueNotices, catalogueStatus, refreshButton } from './catalogue-status.js';
import { formStyles } from '../../base/styles/form.styles.js';
import { InspectorElement } from '../../base/inspector-element.js';
import './pick-list.js';
import type { PickItem } from './pick-list.js';
import { splitStyles } from '../../base/styles/split.styles.js';
import { Tooltips } from '../tooltips.js';

/** A prompt, a resource or a resource template of one server. */
export interface LibraryEntry {
  key: string;
  server: Server;
  kind: Exclude<ListKind, 'tools'>;
  /** Its name, URI or URI template. */
  id: string;
  title: string;
  description: string;
  definition: JsonObject;
}

const ID_KEYS = { prompts: 'name', resources: 'uri', resourceTemplates: 'uriTemplate' };

/** What the prompt and resource views share: every server's entries in a list, beside the picked one. */
export abstract class LibraryView extends InspectorElement {
  static override styles = [
    baseStyles,
    splitStyles,
    formStyles,
    css`
      .main,
      .main > section {
        display: flex;
        flex-direction: column;
      }
      .main > section,
      mcpi-result {
        flex: 1 0 200px;
        min-height: 0;
      }
    `,
  ];

  @property({ attribute: false }) showsAlerts = false;
  protected items: PickItem<LibraryEntry>[] = [];
  protected abstract readonly kinds: LibraryEntry['kind'][];
  protected abstract readonly noun: string;
  private listed: unknown[] = [];
  private readonly drafts = new WeakMap<Server, Map<string, ArgumentDraft>>();

  constructor() {
    super();
    new Tooltips(this);
  }

  private get lists(): ShownLists {
    return this.query(ShownLists, this.kinds, this.scope);
  }

  protected abstract pick(entry: LibraryEntry): void;

  /** The badge at the end of an entry's first line. */
  protected abstract mark(entry: LibraryEntry): unknown;

  protected override willUpdate(): void {
    const { servers } = this.lists;
    const listed = servers.flatMap((server) => [server.name, ...this.kinds.map((kind) => server[kind].value.items)]);
    if (listed.length === this.listed.length && listed.every((part, index) => part === this.listed[index])) return;
    this.listed = listed;
    this.items = servers.flatMap((server) => this.kinds.flatMap((kind) => this.itemsOf(server, kind)));
  }

  /** What was typed for an entry. It outlives a refresh of the list. */
  protected draftOf({ server, key, kind, id }: LibraryEntry): ArgumentDraft {
    const drafts = this.drafts.get(server) ?? new Map<string, ArgumentDraft>();
    const ref = kind === 'prompts' ? { type: 'ref/prompt', name: id } : { type: 'ref/resource', uri: id };
    const draft = drafts.get(key) ?? new ArgumentDraft(server, ref);
    this.drafts.set(server, drafts.set(key, draft));
    return draft;
  }

  protected renderHeading({ title, id, server, description }: LibraryEntry, ...facts: unknown[]): TemplateResult {
    return html`<div>
      <h2>${title}</h2>
      <p class="mono muted">${[id, ...facts, server.name].filter(Boolean).join(' · ')}</p>
      ${descriptionView(description)}
    </div>`;
  }

  protected renderLibrary(picked: LibraryEntry | undefined, detail: unknown, hint?: unknown): TemplateResult {
    const { lists, noun } = this;
    return html`${this.showsAlerts ? html`<mcpi-notices></mcpi-notices>` : nothing}
      <div class="split">
        <div class="side">
          <mcpi-pick-list
            label="${noun}s"
            .items=${this.items}
            .selected=${picked?.key}
            @mcpi-pick=${(event: PrivateEventOf<'mcpi-pick'>) => this.pick(event.detail as LibraryEntry)}
          >
            ${refreshButton(lists, noun)} ${catalogueNotices(lists, noun)}
          </mcpi-pick-list>
          <footer>${catalogueStatus(lists, noun)} ${hint}</footer>
        </div>
        <div class="main">${this.renderProblem()}${detail}</div>
      </div>`;
  }

  private itemsOf(server: Server, kind: LibraryEntry['kind']): PickItem<LibraryEntry>[] {
    const copies = new Map<string, number>();
    return server[kind].value.items.map((definition) => {
      const id = String(definition[ID_KEYS[kind]]);
      copies.set(id, (copies.get(id) ?? 0) + 1);
      const key = JSON.stringify([server.name, kind, id, copies.get(id)]);
      const title = displayName({
        ...definition,
        name: typeof definition.name === 'string' ? definition.name : id,
      } as Tool);
      const description = typeof definition.description === 'string' ? definition.description : '';
      const value = { key, server, kind, id, title, description, definition };
      const about = kind === 'prompts' && description ? oneLine(description, 60) : id;
      return {
        key,
        title,
        detail: this.use(serversOf).all.length > 1 ? `${server.name} · ${about}` : about,
        help: [id, oneLine(description, 400), `Server: ${server.name}`].filter(Boolean).join('\n'),
        marks: () => this.mark(value),
        value,
      };
    });
  }
}
