import type { Hits } from '../../../../util/text/text-search.js';
import type { Work } from '../../../../util/work.js';
import type { Marks } from '../marks.js';

/** The value that the user has picked in a tree. */
export interface PickedValue {
  path: string;
  text(): string;
}

/** What a part is drawn with. */
export interface DrawContext {
  marks?: Marks;
  pick(value: PickedValue): void;
  copy(text: string): void;
}

/** One section of a result, such as a text, a tree or an image. It numbers its own positions, in reading order. */
export interface Part {
  /** About how many lines it takes. */
  lines: number;
  draw(drawing: DrawContext): unknown;
  search?(hits: Hits): Work<void>;
  /** Unfolds whatever hides this position. */
  reveal?(position: number): PickedValue;
}

/** A tree's or a table's position is a node's index times this, plus an offset in that node's text. */
export const NODE_SPAN = 2 ** 29;

/** A part under a caption. */
export const captioned = (caption: unknown, part: Part): Part => ({
  lines: part.lines + 1,
  draw: (drawing) => [caption, part.draw(drawing)],
  search: part.search?.bind(part),
  reveal: part.reveal?.bind(part),
});
