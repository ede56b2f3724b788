import type { IgnoreEdit } from '../compare/ignored.js';
import type { Rating } from '../types.js';

/** The values of one record that an external change of the records file overwrote. */
export interface DisplacedRecord {
  id: string;
  toolName: string;
  inputPreview: string;
  rating?: Rating | null;
  comment?: string;
  /** What else was overwritten. `hidden` means that the file marks the record as deleted. */
  others: ('hidden' | 'rank' | 'rerun' | 'content')[];
}

export interface Displaced {
  records: DisplacedRecord[];
  ignored: IgnoreEdit[];
}
