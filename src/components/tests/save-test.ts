import { Task } from '@lit/task';
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { savedTestsOf } from '../../inspector/jobs/saved-tests.js';
import { messageOf } from '../../util/errors.js';
import { stringifyJson } from '../../util/json/json.js';
import { type ProposedTest, proposeTest } from '../../model/saved-tests/proposal.js';
import { parseExpectation } from '../../model/saved-tests/test-format.js';
import type { RecordSummary } from '../../model/types.js';
import { reviewingOf } from '../../inspector/history/reviewing.js';
import { baseStyles } from '../base/base.styles.js';
import { define } from '../base/define.js';
import { valueOf } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner } from '../widgets/notices.js';
import { tell } from '../base/private-events.js';
import { linkFolder } from './link-folder.js';

/** Turns a record into a saved test. Private. It tells its parent `mcpi-close`. */
export class SaveTest extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      form,
      label {
        display: grid;
        grid-template-columns: 100%;
        gap: 4px;
      }
      form {
        max-width: 720px;
        padding: 0 8px 8px;
        font-size: var(--_small);
      }
      textarea {
        min-height: 64px;
        max-height: 240px;
        field-sizing: content;
      }
    `,
  ];

  @property({ attribute: false }) record!: RecordSummary;
  @state() private savedId?: string;
  /** What the user typed. A field that was left alone follows the record, say when it is rated Good. */
  private readonly edits: { name?: string; expectation?: string } = {};

  private readonly proposal = new Task(this, {
    args: () => [this.record.latest.id, this.record.latest.status, this.record.review?.rating],
    task: async () => proposeTest(await this.use(reviewingOf).record(this.record.id, this.record.latest)),
  });

  protected override render(): unknown {
    const { value, error } = this.proposal;
    if (error) return banner('error', messageOf(error));
    if (!this.savedId) return value && this.renderForm(value);
    return banner('info', `Saved as .mcp-inspector/tests/${this.savedId}.json`, () => tell(this, 'mcpi-close'));
  }

  private renderForm({ name: proposedName, test, note }: ProposedTest): TemplateResult {
    const { edits } = this;
    const tests = this.use(savedTestsOf).linked;
    const [step] = test.steps;
    const typed = (): Required<typeof edits> => ({
      name: proposedName,
      expectation: stringifyJson(step.expect, 2),
      ...edits,
    });
    const save = (event: Event): void => {
      event.preventDefault();
      this.attempt(async () => {
        const { name, expectation } = typed();
        const steps = [{ ...step, expect: parseExpectation(expectation) }];
        this.savedId = (await tests?.library.save(name, { ...test, steps }))?.id;
        await this.updateComplete;
        this.renderRoot.querySelector('button')?.focus();
        await tests?.refresh();
      });
    };
    return html`${tests ? nothing : linkFolder()}
      <form @submit=${save}>
        <label
          >Test name<input .value=${typed().name} @input=${(event: Event) => (edits.name = valueOf(event))}
        /></label>
        <label>
          Expectation
          <textarea
            class="mono"
            spellcheck="false"
            aria-describedby="keys"
            .value=${typed().expectation}
            @input=${(event: Event) => (edits.expectation = valueOf(event))}
          ></textarea>
        </label>
        <p id="keys" class="muted">${note} Keys: equals, contains, matches, structured, isError, maxMs.</p>
        ${this.renderProblem()}
        <div>
          <button class="primary" ?disabled=${!tests}>Save test</button>
          <button type="button" @click=${() => tell(this, 'mcpi-close')}>Cancel</button>
        </div>
      </form>`;
  }
}

define('mcpi-save-test', SaveTest);

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-save-test': SaveTest;
  }
}
