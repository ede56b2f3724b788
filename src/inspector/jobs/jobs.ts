import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { type Query, service } from '../service.js';
import type { Finding, Job } from './job.js';

/** The inspector's one job. It outlives the view that began it, and any view can show it and cancel it. */
class Jobs {
  /** It stays after it ends, until its report is closed or another job starts. */
  @tracked current?: Job;

  constructor(private readonly core: Core) {}

  start<Args extends unknown[]>(Kind: Query<Job, Args>, ...args: Args): Job {
    if (this.current?.isRunning) throw new Error('A job is in progress. Wait for it, or cancel it.');
    return (this.current = new Kind(this.core, ...args).start());
  }

  /** Does what a finding waits for. The others that wait move to the new job's report. */
  act(finding: Finding): void {
    const before = this.current;
    const job = finding.action?.start();
    if (!before || !job) return;
    job.isOfSave = before.isOfSave;
    job.findings = [...job.findings, ...before.findings.filter((it) => it.action && it !== finding)];
  }

  close(): void {
    if (!this.current?.isRunning) this.current = undefined;
  }
}

export const jobsOf = service('jobs', 'page', (core) => new Jobs(core));
