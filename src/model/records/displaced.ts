import type { IgnoreEdit } from '../compare/ignored.js';
import type { Rating } from '../types.js';

/** What a change of the records file from outside took from one record. */
export interface DisplacedRecord {
  id: string;
  toolName: string;
  inputPreview: string;
  rating?: Rating | null;
  comment?: string;
  /** What else was displaced. `hidden` means that the file marks the record as deleted. */
  others: ('hidden' | 'rank' | 'rerun' | 'content')[];
}

export interface Displaced {
  records: DisplacedRecord[];
  ignored: IgnoreEdit[];
}
