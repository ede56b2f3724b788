import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';

import { live } from 'lit/directives/live.js';
import { readUriTemplate, ResourceReader, type UriTemplate } from '../../inspector/workbench/resource-reader.js';
import { messageOf } from '../../util/errors.js';
import { formatSize, formatTime, plural } from '../../util/format.js';
import { problemsOf } from '../../inspector/core-services.js';
import { readView } from '../widgets/result/read-view.js';
import { argumentFields } from '../widgets/argument-fields.js';
import { customElement } from '../base/define.js';
import { valueOf } from '../base/events.js';
import { icon } from '../widgets/icons.js';
import { LibraryView, type LibraryEntry } from '../widgets/lists/library-view.js';
import { banner, empty } from '../widgets/notices.js';

/** The body of `<mcp-resources>`. Private. */
@customElement('mcpi-resources-view')
export class ResourcesView extends LibraryView {
  protected readonly kinds: LibraryEntry['kind'][] = ['resources', 'resourceTemplates'];
  protected readonly noun = 'resource';
  @state() private picked?: LibraryEntry;
  @state() private template?: UriTemplate;
  /** What the user typed over a template's expansion. */
  @state() private typedUri?: string;
  @state() private reader?: ResourceReader;
  @state() private notice?: string;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.reader?.unfollow();
  }

  protected override willUpdate(): void {
    super.willUpdate();
    const { picked } = this;
    if (!picked) return;
    this.picked = this.items.find(({ key, value }) => key === picked.key && value.server === picked.server)?.value;
    if (this.picked) return;
    this.reader?.unfollow();
    this.notice = `${picked.title} is no longer offered, so it was deselected.`;
  }

  protected override render(): TemplateResult {
    const { picked, notice } = this;
    return this.renderLibrary(
      picked,
      html`${notice ? banner('info', notice, () => (this.notice = undefined)) : nothing}
      ${picked ? this.renderResource(picked) : empty('Pick a resource to read it, or a template to fill it in.')}`,
    );
  }

  protected mark({ kind }: LibraryEntry): unknown {
    return kind === 'resourceTemplates' ? html`<span class="mono muted">template</span>` : nothing;
  }

  protected pick(entry: LibraryEntry): void {
    if (entry.key === this.picked?.key) return;
    this.reader?.unfollow();
    this.picked = entry;
    this.reader = this.template = this.typedUri = this.notice = undefined;
    this.attempt(() => {
      if (entry.kind === 'resources') return this.read(entry);
      try {
        this.template = readUriTemplate(entry.id);
      } catch (cause) {
        throw new Error(`The server's template is malformed, so type the URI. ${messageOf(cause)}`, { cause });
      }
      this.draftOf(entry).describe([...new Set(this.template.variableNames)].map((name) => ({ name })));
    });
  }

  private uriOf(entry: LibraryEntry): string {
    // Without a prototype, a variable called "constructor" is unset like any other.
    const values = Object.assign(Object.create(null) as object, this.draftOf(entry).values);
    return this.typedUri ?? this.template?.expand(values) ?? entry.id;
  }

  private read(entry: LibraryEntry): void {
    const uri = this.uriOf(entry);
    if (this.reader?.uri !== uri) {
      this.reader?.unfollow();
      this.reader = new ResourceReader(entry.server, uri, this.use(problemsOf).report);
    }
    void this.reader.read();
  }

  private renderResource(entry: LibraryEntry): TemplateResult {
    const { reader } = this;
    const { mimeType, size } = entry.definition;
    const { isFollowing = false, isReading, readAt, updates } = reader?.value ?? {};
    const facts = [readAt && `Read at ${formatTime(readAt, this.timeZone)}`, updates && plural(updates, 'update')];
    const submit = (event: Event): void => {
      event.preventDefault();
      this.read(entry);
    };
    return html`<form autocomplete="off" spellcheck="false" @submit=${submit}>
        ${this.renderHeading(entry, mimeType, typeof size === 'number' && formatSize(size))}
        ${entry.kind === 'resourceTemplates' ? this.renderTemplate(entry) : nothing}
        <div class="actions">
          <button class="primary">Read</button>
          ${
            reader?.canFollow
              ? html`<button
                  type="button"
                  aria-pressed=${isFollowing}
                  @click=${() => (isFollowing ? reader.unfollow() : reader.follow())}
                >
                  ${icon('eye')} Follow updates
                </button>`
              : nothing
          }
          <span class="muted" role="status">${facts.filter(Boolean).join(' · ')}</span>
          ${isReading ? html`<span class="muted loading">Reading…</span>` : nothing}
        </div>
      </form>
      ${reader ? this.renderContents(reader) : nothing}`;
  }

  private renderTemplate(entry: LibraryEntry): TemplateResult {
    return html`${argumentFields(this.draftOf(entry)).map(
        (field) => html`<div @input=${() => (this.typedUri = undefined)}>${field}</div>`,
      )}
      <label>
        URI
        <input
          required
          .value=${live(this.uriOf(entry))}
          @input=${(event: Event) => (this.typedUri = valueOf(event))}
        />
      </label>`;
  }

  private renderContents({ value: { error, contents } }: ResourceReader): TemplateResult {
    const view =
      contents &&
      (contents.length ? readView('Contents', 'contents', contents) : empty('The server sent no contents.'));
    return html`${error ? banner('error', error) : nothing}${view}`;
  }
}
