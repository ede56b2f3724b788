export interface ImportResult {
  imported: number;
  /** Calls whose ids were seen before. */
  skipped: number;
  /** The entries that were left out, and why. */
  errors: { index: number; id?: string; message: string }[];
  /** Present when the store's limits then removed its oldest calls, whether they were just imported or not. */
  dropped?: { calls: number; sessions: number };
}
