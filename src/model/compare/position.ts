import { formatFieldStep, formatStep, type PathStep } from '../../util/json/path.js';
import type { Difference } from './difference.js';

type Part = Difference['part'];

/** Where a value is in two answers. */
export class Position {
  private constructor(
    readonly part: Part,
    /** A JSONPath into the newer answer. */
    readonly path: string,
    /** Names it in the older answer, whatever that is compared with. Evidence is kept under it. */
    readonly address: string,
    /** Names it and its peers in every list on the way, as the user's rules do. */
    readonly field: string,
    /** The last key on the way. */
    readonly key: string,
  ) {}

  static top(part: Part, address: string = part): Position {
    const field = part === 'data' ? '$' : part === 'status' ? part : `${part} $`;
    return new Position(part, part === 'status' ? '' : '$', address, field, '');
  }

  child(step: PathStep, olderStep = step): Position {
    const { part, path, address, field, key } = this;
    const name = typeof step === 'string' ? step : key;
    return new Position(
      part,
      path + formatStep(step),
      address + formatStep(olderStep),
      field + formatFieldStep(step),
      name,
    );
  }

  /** The JSON that a text block holds. */
  get data(): Position {
    return Position.top('data', this.address);
  }

  get isBlock(): boolean {
    return this.field === 'result $.content[*]';
  }

  get isBlockText(): boolean {
    return this.field === 'result $.content[*].text' || this.field === 'result $.content[*].resource.text';
  }
}

/** An address, with its peers in every list on the way. */
export const peersOf = (address: string): string => address.replace(/\[\d+\]/g, '[*]');
