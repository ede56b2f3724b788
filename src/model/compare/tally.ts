import type { Finding } from './diff/diff-lines.js';
import type { Difference, Span } from './difference.js';
import type { Edit } from './diff/edits.js';
import { nameOf } from './rules.js';

/** More are counted, but not kept. */
const MAX_KEPT = 500;
const MAX_MARKS = 50;

/** The differences of one kind. */
export class Tally {
  readonly kept: Difference[] = [];
  total = 0;

  /** @param edits Those of the finding's edits that this is about. */
  add(finding: Finding, edits: Edit[] | undefined, facts: Pick<Difference, 'cause' | 'doubt' | 'remark'> = {}): void {
    if (this.total++ >= MAX_KEPT) return;
    const { position, kind, before, after, isText, line, isBinary } = finding;
    const marked = edits?.slice(0, MAX_MARKS);
    const marks: Difference['marks'] = marked && [
      marked.map(({ from, to }): Span => [from, to]),
      marked.map(({ at, now }): Span => [at, at + now.length]),
    ];
    const names = marked?.map((edit) => nameOf(finding, edit)) ?? [nameOf(finding)];
    const { part, path } = position;
    this.kept.push({ part, path, kind, before, after, isText, line, isBinary, marks, names, ...facts });
  }
}

/** Groups a finding's edits by what `sort` says of each. A finding with no edits is one group. */
export function sortEdits<Kind>(finding: Finding, sort: (edit?: Edit) => Kind): Map<Kind, Edit[] | undefined> {
  if (!finding.edits) return new Map([[sort(), undefined]]);
  const groups = new Map<Kind, Edit[]>();
  for (const edit of finding.edits) {
    const kind = sort(edit);
    if (!groups.get(kind)?.push(edit)) groups.set(kind, [edit]);
  }
  return groups;
}
