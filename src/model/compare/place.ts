import { formatFieldStep, formatStep, type PathStep } from '../../util/json/path.js';
import type { Difference } from './difference.js';

type Part = Exclude<Difference['part'], 'status'>;

/** Where a value is in an output, and whether the user ignores it. */
export class Place {
  private constructor(
    readonly part: Part,
    readonly path: string,
    readonly field: string,
    /** The ignored fields that lie at or below this place. */
    private readonly ignored: readonly string[],
    readonly isIgnored: boolean,
  ) {}

  static top(part: Part, ignored: readonly string[]): Place {
    return new Place(part, '$', part === 'data' ? '$' : `${part} $`, ignored, false);
  }

  /** False when nothing here or below is ignored, so that a walk need not keep track. */
  get mayIgnore(): boolean {
    return this.isIgnored || this.ignored.length > 0;
  }

  child(step: PathStep): Place {
    const field = this.field + formatFieldStep(step);
    const ignored = this.ignored.length ? this.ignored.filter((other) => other.startsWith(field)) : this.ignored;
    return new Place(
      this.part,
      this.path + formatStep(step),
      field,
      ignored,
      this.isIgnored || ignored.includes(field),
    );
  }

  /** A difference at this place. Only a named member can be ignored: ignoring more would hide the answer itself. */
  difference(facts: Omit<Difference, 'part' | 'path'>): Difference {
    const { part, path, field, isIgnored } = this;
    const isNamed =
      !/(\$|\[\*\])$/.test(field) && !/^result \$\.(content|structuredContent|content\[\*\]\.text)$/.test(field);
    const canIgnore = isNamed && facts.kind !== 'reordered';
    return { part, path, ...facts, ...(isIgnored && { volatile: 'ignored' }), ...(canIgnore && { field }) };
  }
}
