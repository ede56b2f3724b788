import { html } from 'lit';
import { messageOf } from '../../util/errors.js';
import { tracked } from '../../util/signals.js';
import { banner } from '../widgets/notices.js';

const declared: Chunk[] = [];
let isEager = false;

/** A part of the UI whose code is fetched when it is first shown. */
export class Chunk {
  @tracked private isReady = false;
  @tracked private error?: string;
  private loading?: Promise<void>;

  constructor(
    private readonly what: string,
    private readonly load: () => Promise<unknown>,
  ) {
    declared.push(this);
    if (isEager) void this.fetch();
  }

  /** Fetches every view, also those that the fetched ones declare. A failure shows when its view is rendered. */
  static loadAll(): void {
    isEager = true;
    for (const chunk of declared) void chunk.fetch();
  }

  /** The content once its code is here; until then a placeholder, or the failure and a way to try again. */
  render(content: () => unknown, placeholder?: unknown): unknown {
    if (this.isReady) return content();
    if (this.error === undefined) {
      void this.fetch();
      return placeholder ?? html`<p class="empty loading">Loading the ${this.what}…</p>`;
    }
    const retry = (): void => {
      this.error = this.loading = undefined;
    };
    return banner(
      'error',
      html`The ${this.what} did not load. ${this.error} <button @click=${retry}>Try again</button>`,
    );
  }

  private fetch(): Promise<void> {
    return (this.loading ??= this.load().then(
      () => void (this.isReady = true),
      (error: unknown) => void (this.error = messageOf(error)),
    ));
  }
}
