/** The verdict on two outputs. */
export type Change = 'same' | 'volatile' | 'changed';

export interface Difference {
  /**
   * What `path` leads into: the result's data, the result as a whole (its blocks and `_meta`), or the error.
   * A difference in the status has no path.
   */
  part: 'status' | 'data' | 'result' | 'error';
  /** A JSONPath into the newer output; for what was removed, into the older one. */
  path: string;
  /** For `reordered`, the two sides list an object's keys, or the old positions of an array's items. */
  kind: 'changed' | 'added' | 'removed' | 'reordered';
  /** JSON as it was sent, or with `line`, lines of text. */
  before?: string;
  after?: string;
  /** Counted from 1, in the text at `path`. */
  line?: number;
  /** The two sides are whole content blocks that hold an image, a sound or a file. */
  isBinary?: true;
  /** Why it does not count. */
  volatile?: 'uuid' | 'time' | 'echo' | 'ignored';
  /** The name under which the user can ignore it, such as `$.issues[*].rank` or `result $._meta.traceId`. */
  field?: string;
}

export interface Comparison {
  change: Change;
  /** The first of the differences that count, and how many there are in all. */
  differences: Difference[];
  total: number;
  /** The same for the volatile ones. */
  volatile: Difference[];
  volatileTotal: number;
}
