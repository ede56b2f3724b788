import { Task } from '@lit/task';
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { savedTestsOf } from '../../inspector/jobs/saved-tests.js';
import { type MadeTest, type Saved, TestMaker } from '../../inspector/jobs/test-maker.js';
import { selectionOf } from '../../inspector/reviews/selection.js';
import { slugOf } from '../../model/saved-tests/slug.js';
import type { Test } from '../../model/saved-tests/types.js';
import type { RecordSummary } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { emit } from '../base/private-events.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { banner } from '../widgets/notices.js';
import { proofText } from './proof-view.js';
import './test-form.js';

/**
 * Saves a record as a test at once, or several as one scenario after a look at the form, and then proves it. Private.
 * It emits `mcpi-saved` and `mcpi-close`.
 */
@customElement('mcpi-save-test')
export class SaveTest extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      .banner {
        border-top: var(--_line);
        overflow-wrap: anywhere;
      }
      .buttons {
        margin-top: 4px;
      }
    `,
  ];

  @property({ attribute: false }) record?: RecordSummary;
  /** In place of `record`, the steps of a scenario. */
  @property({ attribute: false }) records?: RecordSummary[];
  @state() private saved?: Saved;
  @state() private proof?: { isProven: boolean; text: string };
  @state() private isEditing = false;

  private readonly made = new Task(this, {
    args: () => [this.isEditing ? this.rows.map(({ latest, review }) => `${latest.id} ${review?.rating}`).join() : ''],
    task: (_args, { signal }) => this.make(signal),
  });

  private get rows(): RecordSummary[] {
    return this.records ?? (this.record ? [this.record] : []);
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated) this.isEditing = !this.record || !this.use(savedTestsOf).linked;
  }

  protected override render(): unknown {
    const { value, error } = this.made;
    const { saved } = this;
    if (error) return banner('error', messageOf(error), this.close);
    if (saved && !this.isEditing) return this.renderSaved(saved);
    if (!value || !this.isEditing) return html`<p class="empty loading" role="status">Making the test…</p>`;
    const cancel = (): void => (saved ? void (this.isEditing = false) : this.close());
    const made = { ...value, name: saved?.name ?? value.name };
    return html`<mcpi-test-form .made=${made} .save=${this.saveEdited} @mcpi-close=${cancel}></mcpi-test-form>`;
  }

  private renderSaved({ id, notes }: Saved): TemplateResult {
    const { proof, record } = this;
    const content = html`<p>${`Saved as .mcp-inspector/tests/${id}.json`}</p>
      <p class=${proof ? '' : 'loading'}>${proof?.text ?? 'Proving it…'}</p>
      ${notes.map((note) => html`<p class="muted">${note}</p>`)}
      <div class="buttons">
        <button ?disabled=${!proof} @click=${() => (this.isEditing = true)}>Edit the test…</button>
        ${record ? html`<button @click=${() => this.select(record)}>Add other calls…</button>` : nothing}
      </div>`;
    return banner(proof?.isProven === false ? 'warning' : 'info', content, this.close);
  }

  private async make(signal: AbortSignal): Promise<MadeTest | undefined> {
    const maker = this.query(TestMaker);
    if (this.saved && !this.isEditing) return this.made.value;
    const isOneClick = !this.isEditing;
    const made = await maker.make(this.rows, signal);
    if (isOneClick) void this.prove(await maker.saveAsItStands(made));
    return made;
  }

  private readonly saveEdited = async (name: string, test: Test): Promise<void> => {
    const tests = this.use(savedTestsOf).linked;
    const before = this.saved;
    if (!tests) return;
    const hints = { secrets: this.made.value?.secrets, overwrite: before?.id === slugOf(name) };
    const saved = await tests.library.save(name, test, hints);
    if (before && before.id !== saved.id) await tests.library.delete(before.id);
    this.isEditing = false;
    void this.prove(saved);
    await Promise.all([tests.refresh(saved.id), this.updateComplete]);
    this.renderRoot.querySelector<HTMLElement>('.banner > button')?.focus();
  };

  private async prove(saved: Saved): Promise<void> {
    [this.saved, this.proof] = [saved, undefined];
    emit(this, 'mcpi-saved');
    this.proof = await this.query(TestMaker)
      .prove(saved.id, undefined)
      .then(
        (proof) => ({ isProven: proof.proven, text: proofText(proof) }),
        (error: unknown) => ({ isProven: false, text: `Not proven. ${messageOf(error)}` }),
      );
  }

  private select(record: RecordSummary): void {
    const selection = this.use(selectionOf);
    if (!selection.has(record)) selection.toggle(record);
    this.close();
  }

  private readonly close = (): void => emit(this, 'mcpi-close');
}
