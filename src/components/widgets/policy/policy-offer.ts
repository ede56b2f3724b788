import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { policyOf } from '../../../inspector/policy/project-policy.js';
import { syncOf } from '../../../inspector/sync/sync.js';
import {
  coveringEntry,
  declaresWrites,
  fittingEntries,
  type IntendedCall,
  maySend,
  scratchNote,
} from '../../../model/policy/permission.js';
import type { Policy, PolicyEntry } from '../../../model/policy/policy.js';
import { POLICY_PATH } from '../../../model/product.js';
import { ANY } from '../../../model/saved-tests/like/placeholders.js';
import { oneLine } from '../../../util/format.js';
import { stringifyJson } from '../../../util/json/json.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { Tooltips } from '../tooltips.js';

/** The text for an entry: what the user claims by adding it, and its effect. */
function wordsFor(entry: PolicyEntry): { claim: string; effect: string } {
  if (entry.key === 'scratch') {
    return {
      claim: `${entry.server} touches no real data`,
      effect: `Only if ${entry.server} keeps all its state in memory or in its run folder. A save and your agent may then call any of its tools, also those that delete.`,
    };
  }
  if (entry.key === 'allow') {
    // A test's input may have parts that are not known yet.
    const template = stringifyJson(entry.input ?? ANY);
    const input = entry.input ? (template.includes(ANY) ? oneLine(template, 80) : 'this input only') : 'any input';
    return {
      claim: `The agent may call ${entry.tool} with ${input}`,
      effect: 'On real data. A save still does not rerun it.',
    };
  }
  return entry.input
    ? { claim: 'This call only reads', effect: `A save and your agent may then call ${entry.tool} with this input.` }
    : { claim: `${entry.tool} never writes`, effect: 'A save and your agent may then call it with any input.' };
}

/** Says who may not send a call, and offers the policy entries that would let them. Private. */
@customElement('mcpi-policy-offer')
export class PolicyOffer extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      .offer {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 4px 6px;
        padding: 4px 8px;
        border-top: var(--_line);
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      button {
        height: auto;
        min-height: calc(var(--_row) - 4px);
        white-space: normal;
      }
    `,
  ];

  @property({ attribute: false }) call?: IntendedCall;
  /** The call is a step of a record's setup. */
  @property({ type: Boolean }) isSetup = false;
  @state() private added?: { claim: string; undo(): Promise<void> };

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): unknown {
    const { call, added } = this;
    if (!call || !this.use(syncOf).files || !this.may('rate') || !this.may('rerun')) return nothing;
    const confirmation =
      added &&
      html`<div class="offer">
        <p role="status">Added to ${POLICY_PATH}: ${added.claim}.</p>
        <button @click=${this.undo}>Undo</button>
      </div>`;
    return html`${this.renderProblem()} ${confirmation ?? this.renderOffer(call, this.use(policyOf).current)}`;
  }

  private renderOffer(call: IntendedCall, policy: Policy): unknown {
    const cover = coveringEntry(policy, call);
    const covered =
      cover && html`<p class="offer muted">Covered by "${cover.key}" in ${POLICY_PATH}: ${wordsFor(cover).claim}.</p>`;
    if (maySend(policy, 'automatic', call)) return covered;
    const sender = this.isSetup || maySend(policy, 'agent', call) ? 'automatic' : 'agent';
    const cause = declaresWrites(call) ? `${call.tool} may write` : `${call.tool} is not declared read-only`;
    const limit = `${this.isSetup ? 'no rerun replays it' : 'a save does not rerun it'}${sender === 'agent' ? ', and your agent may not call it' : ''}`;
    // One click must not allow every input: with none, a tool that deletes one thing may delete all.
    const entries = fittingEntries(policy, sender, call).filter((entry) => entry.key !== 'allow' || entry.input);
    const buttons = entries.map((entry) => {
      const { claim, effect } = wordsFor(entry);
      // The offer appears where Bad was, so the second click of a double click may land here.
      const press = ({ detail }: MouseEvent): void => void (detail > 1 || this.add(entry, call, claim));
      return html`<button data-tip=${effect} aria-description=${effect} @click=${press}>${claim}</button>`;
    });
    return html`${covered}
      <div class="offer" role="group" aria-label="Who may call it">
        <p class="muted">
          ${cause}, so ${limit}. ${scratchNote(policy, call.server)}
          ${policy.fault ? `Mend ${POLICY_PATH} to change that.` : 'To change that, press what is true:'}
        </p>
        ${policy.fault ? nothing : buttons}
      </div>`;
  }

  private add(entry: PolicyEntry, call: IntendedCall, claim: string): void {
    this.attempt(async () => (this.added = { claim, undo: await this.use(policyOf).add(entry, call) }));
  }

  private undo(): void {
    this.attempt(async () => {
      await this.added?.undo();
      this.added = undefined;
    });
  }
}
