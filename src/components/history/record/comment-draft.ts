import type { Review } from '../../../model/types.js';

/** What the user has typed, until the store has caught up. Without it a slow save would eat keystrokes. */
export class CommentDraft {
  private text?: string;
  /** When the text was saved; Infinity while it is not. */
  private savedAt = Infinity;
  private lastStored?: string;

  constructor(private readonly store: (text: string, seen: string) => Promise<void>) {}

  /** The text to show: the draft, or else the stored comment. */
  textFor(review: Review | undefined): string {
    const stored = (this.lastStored = review?.comment ?? '');
    const isSaved = this.savedAt !== Infinity;
    if (isSaved && (stored === this.text || (review?.changedAt.comment ?? 0) > this.savedAt)) this.text = undefined;
    return this.text ?? stored;
  }

  async type(text: string): Promise<void> {
    const seen = this.text ?? this.lastStored ?? '';
    this.text = text;
    this.savedAt = Infinity;
    await this.store(text, seen);
    if (text !== this.text) return;
    this.savedAt = Date.now() + 1;
    // The view may have seen the saved text already. What it sees next can then be older, as after a `git stash`.
    if (text === this.lastStored) this.text = undefined;
  }
}
