import type { CallWithBody, Review, ReviewFields } from '../../../model/types.js';

/** What the store knows of a record that was once in the file. */
export interface SyncedRow {
  id: string;
  isInFile: boolean;
  /** `FileEntry.mark`, while it is in the file. */
  mark?: string;
  /** The call that the file last held as the latest. */
  runId?: string;
  /** When each field was last changed here. A value with that time is the user's own. */
  own?: Partial<Review['changedAt']>;
  /** When the user deleted it, if a file without the marker has since brought it back. */
  deletedAt?: number;
}

export interface DisplacedValue<Value> {
  value: Value;
  changedAt: number;
  isOwn: boolean;
  /** With a rating, the call that it was about. */
  judgedId?: string;
}

/** The values of a record that outside edits of the file overwrote. */
export type DisplacedRow = { [Field in keyof ReviewFields]?: DisplacedValue<ReviewFields[Field]> } & {
  id: string;
  /** The file marks it as deleted. */
  hidden?: true;
  /** The latest of the reruns that were set aside. */
  runId?: string;
  /** Its calls as they were before someone edited them in the file. */
  calls?: CallWithBody[];
};
