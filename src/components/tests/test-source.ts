import { Task } from '@lit/task';
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { SavedTests } from '../../inspector/jobs/saved-tests.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { parseTest } from '../../model/saved-tests/test-format.js';
import { messageOf } from '../../util/errors.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { Chunk } from '../base/chunk.js';
import type { PrivateEventOf } from '../base/private-events.js';
import { ref } from 'lit/directives/ref.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner } from '../widgets/notices.js';
import { assertionsView } from './assertions.js';

const editor = new Chunk('editor', () => import('./test-editor.js'));

interface Draft {
  /** The file when the edit began. */
  was: string;
  text: string;
}

/** An edit outlives its row, which closes when another opens. */
const drafts = new WeakMap<SavedTests, Map<string, Draft>>();

/** What one saved test asserts, and an editor for its file. Private. */
@customElement('mcpi-test-source')
export class TestSource extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      .claims,
      form {
        padding: 4px 8px 6px 25px;
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      .claims > button {
        float: right;
        margin-inline-start: 8px;
      }
      .claims {
        display: flow-root;
      }
      ol,
      ul {
        padding-inline-start: 18px;
      }
      pre {
        max-height: 200px;
        margin: 2px 0;
        padding: 2px 6px;
        overflow: auto;
        background: var(--_surface);
      }
      mcpi-test-editor {
        margin-bottom: 4px;
      }
    `,
  ];

  @property({ attribute: false }) tests!: SavedTests;
  @property({ attribute: false }) testId!: string;
  @state() private draft?: Draft;
  /** What became of the secrets in the last edit. */
  @state() private notes: string[] = [];

  private readonly source = new Task(this, {
    args: () => [this.testId, this.tests.listing],
    task: async () => {
      const text = await this.tests.library.source(this.testId);
      return { text, test: parseTest(text).test };
    },
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.draft = drafts.get(this.tests)?.get(this.testId);
  }

  protected override render(): unknown {
    const { value, error } = this.source;
    if (this.draft && this.may('test')) return this.renderEditor(this.draft);
    if (error) return banner('error', messageOf(error));
    if (!value) return html`<p class="empty loading">Loading the test…</p>`;
    const notice = this.notes.length ? banner('info', this.notes.join(' '), () => (this.notes = [])) : nothing;
    return html`${notice}
      <div class="claims" role="group" aria-label="What the test asserts">
        ${this.may('test') ? html`<button @click=${() => this.edit({ was: value.text, text: value.text })}>Edit</button>` : nothing}
        ${assertionsView(value.test)}
      </div>`;
  }

  private renderEditor(draft: Draft): TemplateResult {
    const save = (event: Event): void => {
      event.preventDefault();
      this.attempt(async () => {
        // The editor turns every line end into a line feed.
        const text = draft.was.includes('\r\n') ? draft.text.replace(/\r?\n/g, '\r\n') : draft.text;
        const tools = this.use(serversOf).all.flatMap((server) => server.tools.value.items);
        this.notes = await this.tests.library.edit(this.testId, draft.was, text, { tools });
        await this.tests.refresh(this.testId);
        await this.edit(undefined);
      });
    };
    return html`<form @submit=${save}>
      ${editor.render(() => html`<mcpi-test-editor label="Test file" .value=${draft.text.replaceAll('\r\n', '\n')} @mcpi-edit=${({ detail }: PrivateEventOf<'mcpi-edit'>) => (draft.text = detail)} ${ref(this.focusEditor)}></mcpi-test-editor>`)}
      ${this.renderProblem()}
      <button class="primary">Save test</button>
      <button type="button" @click=${() => this.attempt(() => this.edit(undefined))}>Cancel</button>
    </form>`;
  }

  private async edit(draft: Draft | undefined): Promise<void> {
    const known = drafts.get(this.tests) ?? new Map<string, Draft>();
    drafts.set(this.tests, known);
    if (draft) known.set(this.testId, draft);
    else known.delete(this.testId);
    this.draft = draft;
    await this.updateComplete;
    if (!draft) this.renderRoot.querySelector('button')?.focus();
  }

  private readonly focusEditor = (element?: Element): void =>
    queueMicrotask(() => (element as HTMLElement | undefined)?.focus());
}
