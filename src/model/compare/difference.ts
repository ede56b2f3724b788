/** The verdict on two answers. */
export type Change = 'same' | 'volatile' | 'changed' | 'unknown';

/** How a difference is known to be noise. */
export type Cause =
  'measured' | 'order' | 'jitter' | 'setup' | 'time' | 'moved' | 'timing' | 'folder' | 'echo' | 'ignored';

/** Why a difference is not known to be real. */
export type Doubt =
  | 'flaky'
  | 'new-noise'
  | 'state'
  | 'setup'
  | 'process'
  | 'float'
  | 'unchecked'
  | 'time'
  | 'folder'
  | 'moved'
  | 'too-many';

/** A span of a text. The end is exclusive. */
export type Span = [from: number, to: number];

export interface Difference {
  /**
   * What `path` leads into: the result's data, the result as a whole (its blocks and `_meta`), or the error.
   * A difference in the status has no path.
   */
  part: 'status' | 'data' | 'result' | 'error';
  /** A JSONPath into the newer output; for what was removed, into the older one. */
  path: string;
  /** For `reordered`, the two sides list an object's keys, or the old positions of items or lines. */
  kind: 'changed' | 'added' | 'removed' | 'reordered';
  /** JSON as it was sent, unless `isText`. */
  before?: string;
  after?: string;
  /** The two sides are a string's characters, or some of its lines. */
  isText?: true;
  /** Counted from 1, in the text at `path`. */
  line?: number;
  /** The two sides are whole content blocks that hold an image, a sound or a file. */
  isBinary?: true;
  /** The spans of the two sides that this is about. */
  marks?: [Span[], Span[]];
  /** Its name in the user's rules, such as `$.issues[*].rank`, or that of each mark. */
  names: string[];
  cause?: Cause;
  doubt?: Doubt;
  /** Why a value that may vary counts all the same. */
  remark?: string;
}

export interface Comparison {
  change: Change;
  /** Why it is `unknown`. */
  reason?: string;
  /** The first of the differences that are no noise, those without a doubt in front. */
  differences: Difference[];
  /** How many there are in all, and how many of them have a doubt. */
  total: number;
  doubtful: number;
  /** The same for the noise. */
  volatile: Difference[];
  volatileTotal: number;
}

/** Whether an answer is not known to be the one that it was compared with. */
export const isOther = (verdict?: { change: Change }): boolean =>
  verdict?.change === 'changed' || verdict?.change === 'unknown';
