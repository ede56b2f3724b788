import type { LitElement, ReactiveController } from 'lit';

const PAUSE_MS = 2000;

/** Calls `poll` when the host comes into view, and again and again for as long as someone can see it. */
export class VisiblePoll implements ReactiveController {
  private timer?: ReturnType<typeof setTimeout>;
  private isShown = false;
  private readonly observer = new IntersectionObserver((entries) => {
    this.isShown = Boolean(entries.at(-1)?.isIntersecting);
    void this.tick(true);
  });

  constructor(
    private readonly host: LitElement,
    private readonly poll: (isFirst: boolean) => Promise<void> | undefined,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    this.observer.observe(this.host);
  }

  hostDisconnected(): void {
    this.observer.disconnect();
    this.isShown = false;
  }

  private async tick(isFirst = false): Promise<void> {
    if (!this.isShown) return;
    if (!document.hidden) await this.poll(isFirst);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.tick(), PAUSE_MS);
  }
}
