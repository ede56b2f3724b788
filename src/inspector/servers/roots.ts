import { Emitter } from '../../util/emitter.js';
import { jsonInText } from '../../util/json/json.js';
import type { Inspector } from '../inspector.js';
import type { Server } from './server.js';
import type { Question } from './servers.js';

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
export class Roots extends Emitter {
  /** The servers that have asked, until the user dismisses them. */
  readonly askers = new Set<Server>();
  private readonly waiting = new Map<Question, { server: Server; mayBlockCall: boolean }>();

  constructor(private readonly inspector: Inspector) {
    super();
    inspector.servers.questions.subscribe(() => this.takeQuestions());
    inspector.calls.subscribe(() => this.skipIgnored());
    this.takeQuestions();
  }

  /** Undefined until the user has decided. */
  answerFor(server: Server): RootsAnswer | undefined {
    const saved = this.inspector.workbench.saved.get(keyOf(server));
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
    this.inspector.workbench.saved.set(keyOf(server), JSON.stringify(answer));
    if (isChange && this.needsReconnect(server)) server.reconnect();
    for (const [question, asked] of this.waiting) if (asked.server === server) reply(question, answer);
    this.emit();
  }

  dismiss(server: Server): void {
    this.askers.delete(server);
    this.emit();
  }

  private takeQuestions(): void {
    const { servers } = this.inspector;
    const questions = servers.questions.value.filter(isRootsQuestion);
    for (const question of this.waiting.keys()) if (!questions.includes(question)) this.waiting.delete(question);
    for (const question of questions) {
      if (this.waiting.has(question)) continue;
      // A server that asks during its handshake still goes by its label.
      const server = servers.find(question.server) ?? servers.all.find(({ label }) => label === question.server);
      const answer = server ? this.answerFor(server) : null;
      if (server) this.askers.add(server);
      if (answer !== undefined) reply(question, answer);
      else if (server) this.waiting.set(question, { server, mayBlockCall: this.isRunning(server) });
    }
    this.emit();
  }

  /** An open question stops a server's timeouts. So one that no call asked is declined, for once, when a call starts. */
  private skipIgnored(): void {
    for (const [question, { server, mayBlockCall }] of this.waiting) {
      if (!mayBlockCall && this.isRunning(server)) reply(question, null);
    }
  }

  private isRunning({ name }: Server): boolean {
    return this.inspector.calls.active.some(({ status, tool }) => status === 'running' && tool.server === name);
  }
}

const instances = new WeakMap<Inspector, Roots>();

export function rootsOf(inspector: Inspector): Roots {
  const roots = instances.get(inspector) ?? new Roots(inspector);
  instances.set(inspector, roots);
  return roots;
}
