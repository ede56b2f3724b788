import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';

import { savedTestsOf } from '../../inspector/jobs/saved-tests.js';
import type { MadeTest } from '../../inspector/jobs/test-maker.js';
import { oneLine } from '../../util/format.js';
import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import type { PathStep } from '../../util/json/path.js';
import { finishTest, pathsIn, togglePath } from '../../model/saved-tests/propose/draft.js';
import { atEntry } from '../../model/saved-tests/propose/expectation.js';
import type { ProposedOutput } from '../../model/saved-tests/propose/proposal.js';
import type { CallStep, Test } from '../../model/saved-tests/types.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { valueOf } from '../base/events.js';
import { InspectorElement } from '../base/inspector-element.js';
import { emit, type PrivateEventOf } from '../base/private-events.js';
import { linkFolder } from './link-folder.js';
import { type ValuePicker, valuePicker, valuePickerStyles } from './value-picker.js';
import './test-editor.js';

/** What the user did to one step. */
interface StepEdit {
  text?: string;
  picked?: JsonObject;
  shown?: ReadonlyMap<string, number>;
}

/** The name and the expectations of a made test. Private. It emits `mcpi-close`. */
@customElement('mcpi-test-form')
export class TestForm extends InspectorElement {
  static override styles = [
    baseStyles,
    valuePickerStyles,
    css`
      form,
      label,
      .output {
        display: grid;
        grid-template-columns: 100%;
        align-content: start;
        gap: 4px;
      }
      form {
        max-width: 1100px;
        padding: 4px 8px 0;
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      .step {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr));
        gap: 4px 8px;
      }
      .output > ul {
        max-height: min(240px, 28vh);
        overflow: auto;
        border: var(--_line);
        border-radius: var(--_radius);
      }
      .buttons {
        position: sticky;
        bottom: 0;
        padding: 4px 0 8px;
        background: var(--_bg);
      }
    `,
  ];

  @property({ attribute: false }) made!: MadeTest;
  @property({ attribute: false }) save!: (name: string, test: Test) => Promise<void>;
  /** A field that was left alone follows the record, say when it is rated Good. */
  @state() private edits: Record<number, StepEdit> = {};
  private name?: string;
  private wasRevealed = false;

  protected override updated(): void {
    const input = this.renderRoot.querySelector('input');
    if (!input || this.wasRevealed) return;
    this.wasRevealed = true;
    this.scrollIntoView({ block: 'nearest' });
    input.focus();
  }

  protected override render(): TemplateResult {
    const { made: proposal } = this;
    const { test, outputs, notes } = proposal;
    const tests = this.use(savedTestsOf).linked;
    const save = (event: Event): void => {
      event.preventDefault();
      this.attempt(async () => {
        const texts = test.steps.map((step, index) => this.textOf(step, index));
        const finished = finishTest(
          proposal,
          texts,
          test.steps.map((_step, index) => this.edits[index]?.picked),
        );
        await this.save(this.name ?? proposal.name, finished);
      });
    };
    return html`${tests ? nothing : linkFolder()}
      <form @submit=${save}>
        <label
          >Test name<input
            .value=${this.name ?? proposal.name}
            @input=${(event: Event) => (this.name = valueOf(event))}
        /></label>
        ${test.steps.map((step, index) => this.renderStep(step, index, outputs[index]))}
        <div>
          ${notes.map((note) => html`<p>${note}</p>`)}
          ${test.roots ? html`<p>It offers the roots ${stringifyJson(test.roots)}.</p>` : nothing}
          <p class="muted">
            Ctrl+Space lists the keys. In like, text and at, &lt;any&gt;, &lt;number&gt;, &lt;now&gt; and
            &lt;id:NAME&gt; stand for values.
          </p>
        </div>
        <div class="buttons">
          ${this.renderProblem()}
          <button class="primary" ?disabled=${!tests}>Save test</button>
          <button type="button" @click=${() => emit(this, 'mcpi-close')}>Cancel</button>
        </div>
      </form>`;
  }

  private renderStep(step: CallStep, index: number, output: ProposedOutput | undefined): TemplateResult {
    const { tool, input, answers } = step;
    const text = this.textOf(step, index);
    const isScenario = this.made.test.steps.length > 1;
    const label = isScenario ? `Expectation of step ${index + 1}` : 'Expectation';
    const heading = html`<p><b>${index + 1}. ${tool}</b> <code>${oneLine(stringifyJson(input), 300)}</code></p>`;
    return html`${isScenario ? heading : nothing}
      ${answers ? html`<p>It answers <code>${oneLine(stringifyJson(answers), 300)}</code></p>` : nothing}
      <div class="step">
        <div class="output">
          <span aria-hidden="true">${label}</span>
          <mcpi-test-editor
            kind="expectation"
            label=${label}
            .value=${text}
            @mcpi-edit=${({ detail }: PrivateEventOf<'mcpi-edit'>) => this.edit(index, { text: detail })}
          ></mcpi-test-editor>
        </div>
        ${
          output?.data && !('like' in (step.expect ?? {}))
            ? html`<div class="output" role="group" aria-labelledby="output-${index}">
                <span id="output-${index}">Click a value of the output to expect it</span>
                ${valuePicker(output.data, this.pickerFor(index, text, output))}
              </div>`
            : nothing
        }
      </div>`;
  }

  private pickerFor(index: number, text: string, output: ProposedOutput): ValuePicker {
    const { shown = new Map<string, number>(), picked } = this.edits[index] ?? {};
    const paths = pathsIn(text);
    const pick = (steps: PathStep[]): void => {
      const [path, value] = atEntry(output.template, steps);
      this.edit(index, { text: togglePath(text, output, steps), picked: { ...picked, [path]: value } });
    };
    return {
      shown,
      show: (path, count) => this.edit(index, { shown: new Map([...shown, [path, count]]) }),
      isPicked: (steps) => paths.includes(atEntry(output.template, steps)[0]),
      pick: (steps) => this.attempt(() => pick(steps)),
    };
  }

  private textOf(step: CallStep, index: number): string {
    return this.edits[index]?.text ?? stringifyJson(step.expect, 2);
  }

  private edit(index: number, change: StepEdit): void {
    this.edits = { ...this.edits, [index]: { ...this.edits[index], ...change } };
  }
}
