import { Task } from '@lit/task';
import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { policyOf } from '../../../inspector/policy/project-policy.js';
import { rerunsOf } from '../../../inspector/policy/reruns.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import { controlRunsOf } from '../../../inspector/verdicts/control-runs.js';
import { evidenceOf } from '../../../inspector/verdicts/evidence.js';
import type { RecordedStep } from '../../../model/compare/evidence.js';
import { maySend } from '../../../model/policy/permission.js';
import { baselineIdOf } from '../../../model/records/judged.js';
import { intendedCallOf } from '../../../model/replay/permissions.js';
import { setupOf } from '../../../model/replay/setup.js';
import type { RecordSummary } from '../../../model/types.js';
import { messageOf } from '../../../util/errors.js';
import { oneLine } from '../../../util/format.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { cannotRead } from '../../widgets/cannot-read.js';
import { confirmation } from '../../widgets/confirmation.js';
import { iconButton } from '../../widgets/icons.js';
import '../../widgets/policy/policy-offer.js';
import { Tooltips } from '../../widgets/tooltips.js';

const labelOf = ({ call, body }: RecordedStep): string => `${call.toolName} ${oneLine(body.input, 120)}`;

/** The earlier calls that a rated record may need, which the user can trim or have replayed. Private. */
@customElement('mcpi-record-setup')
export class RecordSetup extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      details {
        padding: 3px 8px;
        border-top: var(--_line);
        font-size: var(--_small);
      }
      summary {
        cursor: pointer;
      }
      li {
        display: flex;
        align-items: center;
        gap: 6px;
      }
      ol {
        max-height: 200px;
        overflow: auto;
      }
    `,
  ];

  @property({ attribute: false }) record!: RecordSummary;
  @state() private isAsking = false;

  private readonly evidence = new Task(this, {
    args: () => [baselineIdOf(this.record), this.use(evidenceOf).revisionOf(this.record.id)],
    task: () => this.use(evidenceOf).ofBaseline(this.record),
  });

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): unknown {
    const { value, error } = this.evidence;
    if (error) return cannotRead('its setup', messageOf(error), () => this.evidence.run());
    const setup = setupOf(value);
    if (!setup.length) return nothing;
    const server = this.use(serversOf).forCall(this.record.first);
    const policy = this.use(policyOf).current;
    const calls = server ? setup.map((step) => intendedCallOf(server.destination, step)) : [];
    const refused = calls.find((call) => !maySend(policy, 'automatic', call));
    const isNeeded = value?.controls?.[0]?.lacksSetup;
    const tools = [...new Set(setup.map(({ call }) => call.toolName))].join(', ');
    return html`${this.renderProblem()}
      <details>
        <summary class="clip">
          <span class="muted">${refused && !isNeeded ? 'Came after' : 'Setup'}:</span> ${tools}
        </summary>
        <ol aria-label="Setup">
          ${setup.map((step) => this.renderStep(step, setup))}
        </ol>
        <p class="muted">
          ${refused ? 'Some of these calls may write, so a rerun leaves them out.' : 'A rerun makes these calls first, on a fresh process.'}
          ${refused && this.may('rerun') ? html`<button @click=${() => (this.isAsking = true)}>Replay them and rerun</button>` : nothing}
        </p>
      </details>
      ${this.isAsking ? this.renderQuestion(setup) : nothing}
      ${refused && isNeeded ? html`<mcpi-policy-offer .call=${refused} isSetup></mcpi-policy-offer>` : nothing}`;
  }

  private renderStep(step: RecordedStep, setup: RecordedStep[]): TemplateResult {
    const rest = setup.filter((other) => other !== step);
    const trim = (): void => this.attempt(() => this.use(controlRunsOf).trim(this.record, rest));
    return html`<li>
      <span class="mono clip">${labelOf(step)}</span>
      ${this.may('rate') ? iconButton('close', `Leave ${step.call.toolName} out of the setup`, trim) : nothing}
    </li>`;
  }

  private renderQuestion(setup: RecordedStep[]): TemplateResult {
    const { id, first } = this.record;
    const answer = (confirmed: boolean): void => {
      this.isAsking = false;
      if (confirmed) this.attempt(() => this.use(rerunsOf).send(id, { withSetup: true }));
    };
    const calls = [...setup.map(({ call }) => call.toolName), first.toolName].join(', ');
    return confirmation(
      `This calls ${calls} again, on the server's real data. They may delete or overwrite things.`,
      'Run anyway',
      answer,
    );
  }
}
