import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { ArgumentDraft } from '../../inspector/workbench/argument-draft.js';
import { previewPrompt, promptFields, type PromptPreview } from '../../inspector/workbench/prompt-library.js';
import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';

import { settingsOf, telemetryOf } from '../../inspector/core-services.js';
import { Selection } from '../../inspector/workbench/selection.js';
import { readView } from '../widgets/result/read-view.js';
import { argumentFields } from '../widgets/argument-fields.js';
import { customElement } from '../base/define.js';
import { fireAndCheckRead } from '../base/events.js';
import { copyText } from '../base/files.js';
import { LibraryView, type LibraryEntry } from '../widgets/lists/library-view.js';
import { banner, empty } from '../widgets/notices.js';
import type { PrivateEventOf } from '../base/private-events.js';
import { Caret } from './caret.js';

/** The latest request for a preview. */
interface PreviewRequest {
  definition: object;
  values: string;
  preview?: PromptPreview;
  error?: string;
}

/** The body of `<mcp-prompts>`. Private. */
@customElement('mcpi-prompts-view')
export class PromptsView extends LibraryView {
  /** The id of the field to insert into. */
  @property() target?: string;
  protected readonly kinds: LibraryEntry['kind'][] = ['prompts'];
  protected readonly noun = 'prompt';
  @state() private status = '';
  @state() private asked?: PreviewRequest;
  /** Which of two prompts with one name the user picked. */
  @state() private pickedKey?: string;
  /** No field or listener received the last insertion. */
  @state() private wasNotInserted = false;
  private picked?: LibraryEntry;
  private firstNine: LibraryEntry[] = [];
  /** The definition that was last previewed automatically, so that typing sends no request. */
  private opened?: object;
  private readonly caret = new Caret(this, () => this.target);

  private get selection(): Selection {
    return this.query(Selection, 'prompt', undefined, this.scope);
  }

  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    root.addEventListener('keydown', (event) => this.onKey(event as KeyboardEvent));
    root.addEventListener('mcpi-filter', (event) => {
      this.firstNine = (event as PrivateEventOf<'mcpi-filter'>).detail
        .slice(0, 9)
        .map(({ value }) => value as LibraryEntry);
    });
    return root;
  }

  protected override willUpdate(): void {
    super.willUpdate();
    const { choice } = this.selection;
    const named = this.items
      .map(({ value }) => value)
      .filter(({ id, server }) => id === choice?.name && server.name === choice.server);
    const picked = (this.picked = named.find(({ key }) => key === this.pickedKey) ?? named[0]);
    if (!picked || picked.definition === this.opened || !picked.server.live) return;
    this.opened = picked.definition;
    if (!this.draftOf(picked).missing.length) void this.preview(picked, this.use(settingsOf).current.listTtlMs);
  }

  protected override render(): TemplateResult {
    const { picked, selection } = this;
    const { notice } = selection;
    return this.renderLibrary(
      picked,
      html`${notice ? banner('info', notice, () => (selection.notice = undefined)) : nothing}
      ${picked ? this.renderPrompt(picked) : empty('Pick a prompt to preview and insert it.')}`,
      html`<p>Alt+1 to Alt+9 insert the first nine.</p>`,
    );
  }

  protected override draftOf(entry: LibraryEntry): ArgumentDraft {
    return super.draftOf(entry).describe(promptFields(entry.definition));
  }

  protected mark(entry: LibraryEntry): unknown {
    const place = this.firstNine.indexOf(entry) + 1;
    return place ? html`<kbd class="mono muted">Alt+${place}</kbd>` : nothing;
  }

  protected pick({ key, server, id }: LibraryEntry): void {
    this.attempt(() => this.selection.pick(server, id));
    this.pickedKey = key;
    this.status = '';
  }

  private renderPrompt(entry: LibraryEntry): TemplateResult {
    const submit = (event: Event): void => {
      event.preventDefault();
      void this.preview(entry);
    };
    const offersInsert = !this.wasNotInserted || Boolean(this.target) || !this.allows('copy');
    return html`<form autocomplete="off" @submit=${submit}>
        ${this.renderHeading(entry)} ${argumentFields(this.draftOf(entry))}
        <div class="actions">
          <button>Preview</button>
          ${
            offersInsert
              ? html`<button type="button" class="primary" data-tip="Ctrl+Enter" @click=${() => this.insert(entry)}>
                  Insert
                </button>`
              : nothing
          }
          ${
            this.allows('copy')
              ? html`<button
                  type="button"
                  id="copy"
                  class=${offersInsert ? '' : 'primary'}
                  @click=${() => this.copy(entry)}
                >
                  Copy text
                </button>`
              : nothing
          }
          <span class="muted" role="status">${this.status}</span>
        </div>
      </form>
      ${this.renderPreview(entry)}`;
  }

  private renderPreview(entry: LibraryEntry): TemplateResult {
    const { asked } = this;
    if (asked?.definition !== entry.definition) return empty('Fill in the arguments, then press Enter for a preview.');
    if (asked.error) return banner('error', asked.error);
    if (!asked.preview) return html`<p class="empty loading">Loading the preview…</p>`;
    const { messages, fromCache } = asked.preview;
    const isOld = asked.values !== JSON.stringify(this.draftOf(entry).values);
    const facts = [plural(messages.length, 'message'), fromCache && 'from cache', isOld && 'for earlier arguments'];
    return html`<section aria-label="Preview">
      ${readView(facts.filter(Boolean).join(' · '), 'messages', messages)}
    </section>`;
  }

  /**
   * A preview that the user asks for skips the cache, since the server may have been edited. A failure shows in its
   * place.
   */
  private async preview(entry: LibraryEntry, maxAgeMs = 0): Promise<PromptPreview | undefined> {
    const { server, definition } = entry;
    const { values } = this.draftOf(entry);
    const asked: PreviewRequest = { definition, values: JSON.stringify(values) };
    this.asked = asked;
    this.opened = definition;
    this.status = '';
    try {
      asked.preview = await previewPrompt(server, definition, values, maxAgeMs);
    } catch (error) {
      asked.error = messageOf(error);
    }
    this.requestUpdate();
    return asked.preview;
  }

  /** The filled-in prompt. If an argument is missing, focuses its field instead. */
  private async filled(entry: LibraryEntry): Promise<PromptPreview | undefined> {
    const { missing } = this.draftOf(entry);
    if (!missing.length) return this.preview(entry);
    this.status = `Fill in ${missing.join(' and ')} first.`;
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(':is(input, textarea):invalid')?.focus();
    return undefined;
  }

  private insert(entry: LibraryEntry): void {
    this.attempt(async () => {
      const preview = await this.filled(entry);
      if (!preview) return;
      const { server, id: name } = entry;
      const { text, messages } = preview;
      if (this.target) this.caret.insert(text);
      const detail = { server: server.name, name, text, messages: structuredClone(messages) };
      this.wasNotInserted = !fireAndCheckRead(this, 'mcp-prompt-insert', detail) && !this.target;
      const origin = { sessionId: server.live?.session.id, server: server.name };
      this.use(telemetryOf).emit({ type: 'prompt-inserted', ...origin, promptName: name });
      if (!this.wasNotInserted) return void (this.status = this.target ? 'Inserted.' : 'Sent to the page.');
      this.status = `Nothing on this page took the prompt.${this.allows('copy') ? ' Copy its text instead.' : ''}`;
      await this.updateComplete;
      this.renderRoot.querySelector<HTMLElement>('#copy')?.focus();
    });
  }

  private copy(entry: LibraryEntry): void {
    this.attempt(async () => {
      const preview = await this.filled(entry);
      if (!preview) return;
      await copyText(preview.text);
      this.status = 'Copied.';
    });
  }

  private onKey(event: KeyboardEvent): void {
    const { altKey, ctrlKey, metaKey, shiftKey, code, key, repeat, target } = event;
    const digit = /^Digit([1-9])$/.exec(code)?.[1];
    // On a Mac, Option and a digit type a character such as "#", which an argument may need.
    const isTyping = (target as Element).matches('input, textarea') && key !== digit;
    let entry: LibraryEntry | undefined;
    if (ctrlKey || metaKey) entry = key === 'Enter' && (target as Element).closest('.main') ? this.picked : undefined;
    else if (altKey && !shiftKey && !isTyping) entry = this.firstNine[Number(digit) - 1];
    if (!entry) return;
    event.preventDefault();
    if (repeat) return;
    this.pick(entry);
    this.insert(entry);
  }
}
