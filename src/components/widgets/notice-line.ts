import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { problemsOf } from '../../inspector/core-services.js';
import { jobsOf } from '../../inspector/jobs/jobs.js';
import { policyOf } from '../../inspector/policy/project-policy.js';
import { rootsOf } from '../../inspector/servers/roots.js';
import { serverAlertsOf } from '../../inspector/servers/server-alerts.js';
import type { Server } from '../../inspector/servers/server.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { watchStatusOf } from '../../inspector/watch/watch-status.js';
import { oneLine } from '../../util/format.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { icon } from './icons.js';
import { banner } from './notices.js';
import './questions/questions.js';
import './questions/roots-line.js';
import './servers/server-banners.js';
import { causeOf, FAULT_TITLES, isSigningIn } from './servers/server-status.js';
import { isInPanel } from './store-problem.js';
import { Tooltips } from './tooltips.js';

const changes = new Chunk('changes to the tools', () => import('./servers/tool-changes.js'));
const report = new Chunk('report', () => import('./job-report.js'));

/** What the causes of failures may take of the line. */
const CAUSE_LENGTH = 90;

interface Notice {
  key: unknown;
  /** Its part of the line. */
  gist: string;
  isError?: boolean;
  /** Absent for those that `<mcpi-server-banners>` shows. */
  view?(): unknown;
}

/** All that is above the views: a notice as it is, or one line that sums up several, and then a server's question. Private. */
@customElement('mcpi-notices')
export class Notices extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
      }
      .sum {
        flex-wrap: nowrap;
        align-items: center;
        padding-block: 2px;
      }
      .sum > button {
        flex: 1;
        min-width: 0;
        padding-inline: 0;
        color: var(--_fg);
      }
      .sum b {
        color: var(--_tone);
      }
      .tray {
        max-height: 50vh;
        overflow: auto;
      }
    `,
  ];

  /** Whether it tells of changed tools. */
  @property({ attribute: false }) hasTools = false;
  @state() private isOpen = false;

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): TemplateResult {
    const notices = [...(isInPanel(this) ? this.ofProject() : []), ...this.ofServers()];
    const isSummed = notices.length > 1;
    const isFolded = isSummed && !this.isOpen && !this.use(jobsOf).current?.question;
    return html`${isSummed ? this.renderSum(notices, isFolded) : nothing}
      <div class="tray">
        <mcpi-server-banners .isFolded=${isFolded}></mcpi-server-banners>
        <div ?hidden=${isFolded}>
          ${repeat(
            notices,
            ({ key }) => key,
            (notice) => notice.view?.(),
          )}
        </div>
      </div>
      <mcpi-questions></mcpi-questions>`;
  }

  protected override updated(): void {
    if (!this.renderRoot.querySelector('.sum')) this.isOpen = false;
  }

  private renderSum(notices: Notice[], isFolded: boolean): TemplateResult {
    const hasError = notices.some(({ isError }) => isError);
    return html`<div class="banner sum ${hasError ? 'error' : ''}" role=${hasError ? 'alert' : 'status'}>
      <button class="quiet" aria-expanded=${!isFolded} @click=${() => (this.isOpen = isFolded)}>
        ${icon('chevron')} <b>${notices.length} notices</b>
        <span class="clip">${notices.map(({ gist }) => gist.replace(/\.$/, '')).join(' · ')}</span>
      </button>
    </div>`;
  }

  private ofServers(): Notice[] {
    const servers = this.use(serversOf).within(this.scope);
    const roots = this.use(rootsOf);
    const each = (some: Server[], kind: string, gist: string, view?: (server: Server) => unknown): Notice[] =>
      some.map((server) => ({
        key: `${kind} ${server.name}`,
        gist: `${server.name} ${gist}`,
        view: view && (() => view(server)),
      }));
    const alerts = this.use(serverAlertsOf).shown.filter(({ server }) => !server || servers.includes(server));
    // In the panel, the Servers tab shows an answer that was given.
    const isOpenQuestion = (server: Server): boolean =>
      roots.isWaiting(server) || (Boolean(server.live) && roots.answerFor(server) === undefined);
    const askers = this.use(serversOf).all.filter(
      (it) => roots.askers.includes(it) && (!isInPanel(this) || isOpenQuestion(it)),
    );
    const changed = servers.filter(({ knownTools }) => this.hasTools && knownTools.change);
    const changesOf = (server: Server): unknown =>
      changes.render(
        () => html`<mcpi-tool-changes .server=${server} .list=${server.knownTools.change!}></mcpi-tool-changes>`,
        nothing,
      );
    return [
      ...alerts.map(({ server, fault }) => ({
        key: server ?? fault.kind,
        gist: `${FAULT_TITLES[fault.kind]}${server ? `: ${server.name}. ${oneLine(causeOf(fault), Math.ceil(CAUSE_LENGTH / alerts.length))}` : ''}`,
        isError: true,
      })),
      ...each(servers.filter(isSigningIn), 'sign-in', 'waits for a sign-in'),
      ...each(
        servers.filter(({ value }) => value.hasYielded),
        'yielded',
        'was stopped',
      ),
      ...each(
        askers,
        'roots',
        'asked for roots',
        (server) => html`<mcpi-roots-line .server=${server}></mcpi-roots-line>`,
      ),
      ...each(changed, 'changes', 'changed its tools', changesOf),
    ];
  }

  private ofProject(): Notice[] {
    const [{ problem }, watch, job] = [this.use(problemsOf), this.use(watchStatusOf), this.use(jobsOf).current];
    const said = (key: string, text: string | undefined, isError: boolean, dismiss?: () => void): Notice[] =>
      text ? [{ key, gist: text, isError, view: () => banner(isError ? 'error' : 'warning', text, dismiss) }] : [];
    const view = (): unknown => job && report.render(() => html`<mcpi-job-report .job=${job}></mcpi-job-report>`);
    return [
      ...(job?.isOfSave ? [{ key: 'job', gist: job.status, view }] : []),
      ...said('problem', problem.value, true, () => (problem.value = undefined)),
      ...said('policy', this.use(policyOf).current.fault, false),
      ...said('watch', watch.notice, false, () => (watch.notice = undefined)),
    ];
  }
}
