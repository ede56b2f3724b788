import { jsonInText } from '../../util/json/json.js';
import { effect, tracked, untracked } from '../../util/signals.js';
import { activeCallsOf } from '../calls/active-calls.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import { workbenchOf } from '../workbench/workbench.js';
import { hasCalls, until } from './restart.js';
import type { Server } from './server.js';
import { type Question, questionsOf } from './questions.js';
import { serversOf } from './servers.js';

/** The URIs to share, or null for a refusal. An empty list is an answer, and a server may take it as "no access". */
export type RootsAnswer = string[] | null;

export const isRootsQuestion = ({ method }: Question): boolean => method === 'roots/list';

/** Any server can report any name, so an answer is tied to its address or command. */
const keyOf = ({ target, name, label }: Server): string =>
  `roots:${JSON.stringify([target.transport ? name : target.name, label])}`;

function reply(question: Question, answer: RootsAnswer): void {
  if (answer) question.answer({ roots: answer.map((uri) => ({ uri })) });
  else question.refuse('The user shared no roots.');
}

/** Answers each server's requests for roots as the user last did. */
export class Roots {
  /** The servers that have asked, until the user dismisses them. */
  @tracked askers: Server[] = [];
  @tracked private waiting = new Map<Question, { server: Server; mayBlockCall: boolean }>();

  constructor(private readonly core: Core) {
    effect(() => {
      const { open } = questionsOf(core);
      untracked(() => this.answerOrQueue(open.filter(isRootsQuestion)));
    });
    effect(() => this.skipIgnored());
  }

  /** Undefined until the user has decided. */
  answerFor(server: Server): RootsAnswer | undefined {
    const saved = workbenchOf(this.core).saved.get(keyOf(server));
    const uris = jsonInText(saved ?? '');
    return Array.isArray(uris) ? uris.map(String) : saved ? null : undefined;
  }

  isWaiting(server: Server): boolean {
    return [...this.waiting.values()].some((asked) => asked.server === server);
  }

  /** Before 2026-07-28 a server tends to ask once per connection, so only a new connection gets a new answer. */
  needsReconnect(server: Server): boolean {
    return Boolean(server.live) && !this.isWaiting(server) && (server.value.info?.protocolVersion ?? '') < '2026';
  }

  decide(server: Server, answer: RootsAnswer): void {
    const isChange = JSON.stringify(answer) !== JSON.stringify(this.answerFor(server) ?? null);
    workbenchOf(this.core).saved.set(keyOf(server), JSON.stringify(answer));
    if (isChange && this.needsReconnect(server))
      void until(() => !hasCalls(this.core, server)).then(() => server.live && server.reconnect());
    for (const [question, asked] of this.waiting) if (asked.server === server) reply(question, answer);
  }

  dismiss(server: Server): void {
    this.askers = this.askers.filter((other) => other !== server);
  }

  private answerOrQueue(questions: Question[]): void {
    const servers = serversOf(this.core);
    const waiting = new Map([...this.waiting].filter(([question]) => questions.includes(question)));
    for (const question of questions) {
      if (waiting.has(question)) continue;
      // A server that asks during its handshake still goes by its label.
      const server = servers.find(question.server) ?? servers.all.find(({ label }) => label === question.server);
      const answer = server ? this.answerFor(server) : null;
      if (server && !this.askers.includes(server)) this.askers = [...this.askers, server];
      if (answer !== undefined) reply(question, answer);
      else if (server) waiting.set(question, { server, mayBlockCall: this.isRunning(server) });
    }
    this.waiting = waiting;
  }

  /**
   * An open question pauses a server's timeouts. So one that came outside any call is declined, this once, when a call
   * starts.
   */
  private skipIgnored(): void {
    for (const [question, { server, mayBlockCall }] of this.waiting) {
      if (!mayBlockCall && this.isRunning(server)) reply(question, null);
    }
  }

  private isRunning({ name }: Server): boolean {
    return activeCallsOf(this.core).active.some(({ status, tool }) => status === 'running' && tool.server === name);
  }
}

export const rootsOf = service('roots', 'page', (core) => new Roots(core));
