import type { SaveEvent } from '../../host/protocol.js';
import type { RecordSummary } from '../../model/types.js';
import { callsOf, toolNamesOf } from '../../model/saved-tests/steps.js';
import { coalesce } from '../../util/coalesce.js';
import { plural } from '../../util/format.js';
import { effect, untracked } from '../../util/signals.js';
import { activeCallsOf } from '../calls/active-calls.js';
import type { Core } from '../core.js';
import type { Job } from '../jobs/job.js';
import { jobsOf } from '../jobs/jobs.js';
import { savedTestsOf } from '../jobs/saved-tests.js';
import { hasCalls, until } from '../servers/restart.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';
import { SaveRerun } from './save-rerun.js';
import { watchStatusOf } from './watch-status.js';

function causeOf([first, ...others]: Set<string>): string {
  if (first === undefined) return 'The server is back.';
  return others.length ? `${first} and ${plural(others.length, 'other file')} were saved.` : `${first} was saved.`;
}

/** A server that goes down this soon after a rerun may have been brought down by it. */
const AFTERMATH_MS = 2000;

/** Answers a host's news of saves: restarts the servers, and in the leading tab reruns their records and tests. */
export class Watching {
  private readonly owed = new Set<Server>();
  private readonly files = new Set<string>();
  /** HTTP servers that went down with no save seen. */
  private readonly lost = new WeakSet<Server>();
  /** HTTP servers whose return the host will report. */
  private readonly awaited = new WeakSet<Server>();
  private leads = false;
  private job?: Job;
  private jobEndedAt = 0;
  private followsTests?: () => void;

  constructor(private readonly core: Core) {
    effect(() => {
      for (const server of serversOf(core).all) {
        if (!server.target.hosted?.watch || server.isRestartable) continue;
        const { status } = server.value;
        untracked(() => this.followHttp(server, status));
      }
    });
  }

  /** A host has new servers to watch. */
  begin(): void {
    watchStatusOf(this.core).reset();
    // Followed from now on, so that a save need not read them all again.
    this.followsTests ??= effect(() => savedTestsOf(this.core).linked?.demand.join());
  }

  take(news: SaveEvent): void {
    const serverAt = (index: number): Server[] =>
      serversOf(this.core).all.filter(({ target }) => target.hosted?.index === index);
    if (news.type === 'saved') {
      for (const file of news.files) this.files.add(file);
      this.owe(news.servers.flatMap(serverAt), news.leads);
    } else if (news.type === 'restarting') {
      for (const server of serverAt(news.server)) this.awaited.add(server);
      // A call that the restart cuts off would replace its record's last answer.
      this.job?.cancel();
    } else watchStatusOf(this.core).take(news);
  }

  private owe(servers: Server[], leads: boolean): void {
    for (const server of servers) {
      this.owed.add(server);
      this.lost.delete(server);
      this.awaited.delete(server);
    }
    this.leads = leads;
    this.job?.cancel();
    this.settle().catch(this.core.report);
  }

  private followHttp(server: Server, status: string): void {
    const isOurs = this.job?.isRunning || this.awaited.has(server) || Date.now() - this.jobEndedAt < AFTERMATH_MS;
    if (status === 'failed' && server.value.info && !isOurs) this.lost.add(server);
    if (status !== 'connected' || !this.lost.delete(server) || isOurs) return;
    // Every tab sees it come back, so the first to take the lock reruns.
    const lock = `mcp-inspector-comeback:${this.core.storeName}:${server.name}`;
    navigator.locks
      .request(lock, { ifAvailable: true }, async (held) => {
        if (!held) return;
        this.owe([server], true);
        await new Promise((resolve) => setTimeout(resolve, AFTERMATH_MS));
      })
      .catch(this.core.report);
  }

  private readonly settle = coalesce(async () => {
    const { core, owed } = this;
    const jobs = jobsOf(core);
    // What the user started is never cut off.
    const isFree = (): boolean => !jobs.current?.isRunning && ![...owed].some((server) => hasCalls(core, server));
    // A server that is in use restarts while the rest is read.
    await until(isFree);
    const restarted = new Set([...owed].filter(({ value }) => value.status !== 'disconnected'));
    const unanswered = [...restarted].flatMap((it) =>
      it.isRestartable ? activeCallsOf(core).timedOutIn(it.live?.session.id) : [],
    );
    const due = [...owed].filter((server) => serversOf(core).all.includes(server));
    const saved = causeOf(this.files);
    owed.clear();
    this.files.clear();
    for (const server of due) if (restarted.has(server)) server.reconnect();

    let flags: RecordSummary[];
    let rerunning: Server[];
    do {
      await until(() => !jobs.current?.isRunning);
      // A checkout changes the code and the flags at once.
      await syncOf(core).catchUp();
      flags = await core.reader.flagged();
      rerunning = [];
      for (const server of this.leads ? due : []) if (await this.hasWork(server, flags)) rerunning.push(server);
    } while (jobs.current?.isRunning);
    const warning = ` The restart may have cut short ${unanswered.join(' and ')}, which had timed out unanswered.`;
    const cause = saved + (unanswered.length ? warning : '');
    // With nothing to rerun there is no report to say it.
    if (unanswered.length && !rerunning.length) watchStatusOf(core).notice = cause;
    // Another save has come meanwhile, and its pass takes these along.
    if (owed.size) return void rerunning.forEach((server) => owed.add(server));
    if (!rerunning.length) return;

    const job = (this.job = jobs.start(SaveRerun, flags, rerunning, cause));
    await until(() => !job.isRunning);
    this.jobEndedAt = Date.now();
    // A save of another server's source may have cancelled it.
    if (job.isCancelled && owed.size) for (const server of rerunning) owed.add(server);
  });

  /** The flags come first, since they are at hand and their verdicts must not wait. */
  private async hasWork(server: Server, flags: RecordSummary[]): Promise<boolean> {
    const { core } = this;
    const { value, target } = server;
    if (value.status === 'disconnected' && !value.hasYielded && target.hosted?.watch !== 'always') return false;
    const isOwn = ({ first }: RecordSummary): boolean => this.mayBeFor(server, first.server, [first.toolName]);
    if (flags.some(isOwn) || (await core.store.archived()).some(isOwn)) return true;
    const tests = savedTestsOf(core).linked;
    await tests?.refresh();
    for (const { id } of tests?.listing?.tests ?? []) {
      const saved = await tests?.get(id).catch(core.report);
      if (saved && this.mayBeFor(server, saved.test.server, toolNamesOf(callsOf(saved.test)))) return true;
    }
    return false;
  }

  /** A server that has never started has told neither its own name nor its tools. */
  private mayBeFor(server: Server, name: string | undefined, toolNames: string[]): boolean {
    const servers = serversOf(this.core);
    const known = servers.route(name, toolNames).server;
    return known ? known === server : !server.value.info && (!name || !server.target.name || servers.all.length === 1);
  }
}

export const watchingOf = service('watching', 'page', (core) => new Watching(core));
