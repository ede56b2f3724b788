import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import { tracked } from '../../util/signals.js';
import type { Server } from '../servers/server.js';

const MAX_SUGGESTIONS = 100;

export interface ArgumentField {
  name: string;
  description?: string;
  required?: boolean;
}

/** The text arguments of a prompt or a resource template, with the server's suggestions for the one being typed. */
export class ArgumentDraft {
  @tracked fields: ArgumentField[] = [];
  @tracked suggested?: { name: string; values: string[]; error?: string };
  @tracked private typed = new Map<string, string>();
  private readonly multiline = new Set<string>();
  private asking = '';

  /** `ref` names the prompt or template in `completion/complete`. */
  constructor(
    private readonly server: Server,
    private readonly ref: JsonObject,
  ) {}

  /** A view may call this as it renders: the same fields again change nothing. */
  describe(fields: ArgumentField[]): this {
    if (JSON.stringify(fields) !== JSON.stringify(this.fields)) this.fields = fields;
    return this;
  }

  /** A field that is left empty is left out. */
  get values(): Record<string, string> {
    return Object.fromEntries(this.fields.flatMap(({ name }) => (this.get(name) ? [[name, this.get(name)]] : [])));
  }

  get missing(): string[] {
    return this.fields.filter(({ name, required }) => required && !this.get(name)).map(({ name }) => name);
  }

  get(name: string): string {
    return this.typed.get(name) ?? '';
  }

  /** It stays so once it has held a line break, so that its control never changes while in use. */
  isMultiline(name: string): boolean {
    return this.multiline.has(name);
  }

  set(name: string, value: string): void {
    if (value.includes('\n')) this.multiline.add(name);
    this.typed = new Map(this.typed).set(name, value);
    this.suggest(name);
  }

  suggest(name: string): void {
    this.asking = name;
    void this.ask();
  }

  /** One request at a time, however fast the user types. */
  private readonly ask = coalesce(async () => {
    const { asking: name, ref } = this;
    const connection = this.server.live?.connection;
    if (!connection?.info.capabilities.completions) return;
    const others = Object.fromEntries(Object.entries(this.values).filter(([other]) => other !== name));
    const params = { ref, argument: { name, value: this.get(name) }, context: { arguments: others } };
    try {
      const { completion } = await connection.request('completion/complete', params, { timeoutMs: 10_000 });
      if (!isObject(completion) || !Array.isArray(completion.values)) throw new Error('The reply has no "values".');
      this.suggested = { name, values: completion.values.slice(0, MAX_SUGGESTIONS).map(String) };
    } catch (error) {
      this.suggested = { name, values: [], error: messageOf(error) };
    }
  });
}
