import { html, type TemplateResult } from 'lit';
import type { Run } from '../../inspector/runs.js';
import type { Subscribable } from '../../model/emitter.js';
import { formatDuration, statusLabel } from '../../model/format.js';
import { baseStyles } from '../shared/base.styles.js';
import { define } from '../shared/define.js';
import { InspectorElement } from '../shared/inspector-element.js';

function news({ tool, status, result }: Run): string {
  if (result) return `${tool.name}: ${statusLabel(result.call)} after ${formatDuration(result.call.durationMs)}`;
  return `${tool.name}: ${status === 'ended' ? 'not sent' : status}`;
}

/** The end of a quick call would only cut off the word of its start. */
const statusToTell = ({ status, isSlow }: Run): Run['status'] | undefined =>
  isSlow || status === 'ended' ? status : undefined;

/** Tells a screen reader of each run that starts or ends, but not of its progress. Private. */
export class RunAnnouncer extends InspectorElement {
  static override styles = baseStyles;

  private readonly told = new Map<Run, Run['status'] | undefined>();
  private text = '';

  protected override sources(): Subscribable[] {
    return [this.inspector.runs];
  }

  protected override willUpdate(): void {
    const runs = new Set([...this.told.keys(), ...this.inspector.runs.active]);
    const changed = [...runs].filter((run) => this.told.get(run) !== statusToTell(run));
    for (const run of runs) {
      if (run.status === 'ended') this.told.delete(run);
      else this.told.set(run, statusToTell(run));
    }
    if (changed.length) this.text = changed.map(news).join('. ');
  }

  protected override render(): TemplateResult {
    return html`<p class="unseen" role="status">${this.text}</p>`;
  }
}

define('mcp-run-announcer', RunAnnouncer);
