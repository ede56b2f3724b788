import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import { verdictsOf } from '../../../inspector/verdicts/verdicts.js';
import { COUNTS, keyOfScope, type Scope } from '../../../model/compare/rules.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { emit } from '../../base/private-events.js';
import { iconButton } from '../icons.js';

/** What the user ignores or counts, each with its undoing. Private. It emits `mcpi-close` when one goes. */
@customElement('mcpi-rules')
export class Rules extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        background: none;
      }
      p {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 0 6px;
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      p > span {
        display: inline-flex;
        align-items: center;
      }
    `,
  ];

  /** Left out, the rules of every tool are listed. */
  @property({ attribute: false }) call?: Scope;

  protected override render(): unknown {
    const { call } = this;
    const listed = [...this.use(verdictsOf).ignored].filter(
      ([key]) => !call || key === call.toolName || key === keyOfScope(call),
    );
    const rows = listed.flatMap(([key, rules]) => [
      this.renderRules(
        key,
        'Ignored',
        rules.filter((rule) => !rule.startsWith(COUNTS)),
      ),
      this.renderRules(
        key,
        'Counted',
        rules.filter((rule) => rule.startsWith(COUNTS)),
      ),
    ]);
    return html`${this.renderProblem()}${rows}`;
  }

  private renderRules(key: string, kind: 'Ignored' | 'Counted', rules: string[]): unknown {
    const remove = (rule: string): void =>
      this.attempt(async () => {
        await this.use(verdictsOf).removeRule(key, rule);
        emit(this, 'mcpi-close');
      });
    const ruleView = (rule: string): unknown => {
      const [name, verb] = kind === 'Counted' ? [rule.slice(COUNTS.length), 'counting'] : [rule, 'ignoring'];
      return html`<span
        ><code>${name}</code
        >${this.may('rate') ? iconButton('close', `Stop ${verb} ${name}`, () => remove(rule)) : nothing}</span
      >`;
    };
    return rules.length
      ? html`<p><span class="muted">${kind} for ${this.call?.toolName ?? key}:</span>${rules.map(ruleView)}</p>`
      : nothing;
  }
}
