import { isVisibleTo } from '../../model/definitions/app.js';
import { maySend } from '../../model/policy/permission.js';
import type { Body } from '../../model/types.js';
import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import { tracked } from '../../util/signals.js';
import { execute } from '../calls/execute.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import type { Server } from '../servers/server.js';
import { appsOf } from './apps.js';

const LISTED_CALLS = 20;
const MAX_WAITING = 20;
/** Each call is stored, so an app in a loop would push the user's own calls out of the history. */
const MAX_CALLS_A_MINUTE = 300;

export type Verdict = 'refuse' | 'once' | 'always';
type Wish = { kind: 'call'; tool: string; input: string } | { kind: 'link'; url: string };
export type AppQuestion = Wish & { answer(verdict: Verdict): void };

/** The requests of one running app: what is allowed, and what the user must confirm first. */
export class AppRequests {
  /** Oldest first. */
  @tracked questions: AppQuestion[] = [];
  /** How many of its calls were sent. */
  @tracked calls = 0;
  private readonly trustedTools = new Set<string>();
  private recentCalls: number[] = [];

  constructor(
    private readonly core: Core,
    private readonly server: Server,
    private readonly mayExecute: () => boolean,
    private readonly openedBy: string,
  ) {}

  /** Throws when nothing was sent. */
  async callTool(name: string, args: JsonObject, signal: AbortSignal): Promise<Body> {
    const { server } = this;
    this.requireExecute();
    const tool = server.tools.value.items.find((item) => item.name === name);
    if (!tool) throw new Error(`"${server.name}" lists no tool called ${name}.`);
    if (!isVisibleTo('app', tool)) throw new Error(`The visibility of ${name} does not include "app".`);
    const input = stringifyJson(args);
    const call = { server: server.destination, tool: name, input: args };
    if (!maySend(await policyOf(this.core).read(), 'person', call) && !this.trustedTools.has(name)) {
      if (!(await this.ask({ kind: 'call', tool: name, input }, signal)))
        throw new Error(`The user did not allow the call of ${name}.`);
      this.requireExecute();
    }
    this.countCall();
    const result = await execute(this.core, { server, toolName: name, input, signal, trigger: 'app' });
    this.calls++;
    const [{ made }, { openedBy }] = [appsOf(this.core), this];
    const earlier = made.value?.openedBy === openedBy ? made.value.calls : [];
    made.value = { openedBy, calls: [...earlier, result].slice(-LISTED_CALLS) };
    return result.body;
  }

  /** Whether the user opened it. The view does the opening, with a real link. */
  async offerLink(address: string, signal: AbortSignal): Promise<boolean> {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !['http:', 'https:'].includes(url.protocol))
      throw new Error('Only http and https links can be opened.');
    return this.ask({ kind: 'link', url: url.href }, signal);
  }

  private requireExecute(): void {
    if (!this.mayExecute()) throw new Error('This page does not allow tool calls here.');
  }

  private countCall(): void {
    const now = Date.now();
    this.recentCalls = this.recentCalls.filter((time) => time > now - 60_000);
    if (this.recentCalls.length >= MAX_CALLS_A_MINUTE)
      throw new Error(`An app may make ${MAX_CALLS_A_MINUTE} calls a minute.`);
    this.recentCalls.push(now);
  }

  private ask(wish: Wish, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    if (this.questions.length >= MAX_WAITING) throw new Error(`${MAX_WAITING} requests already wait for the user.`);
    return new Promise((resolve) => {
      const answer = (verdict: Verdict): void => {
        this.questions = this.questions.filter((other) => other !== question);
        resolve(verdict !== 'refuse');
        if (verdict === 'always' && wish.kind === 'call') this.trust(wish.tool);
      };
      const question = { ...wish, answer };
      signal.addEventListener('abort', () => answer('refuse'));
      this.questions = [...this.questions, question];
    });
  }

  private trust(tool: string): void {
    this.trustedTools.add(tool);
    for (const question of this.questions)
      if (question.kind === 'call' && question.tool === tool) question.answer('once');
  }
}
