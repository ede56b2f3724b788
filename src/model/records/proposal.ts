import { iso } from '../../util/format.js';
import { aName, aString, aTime, type Fields } from '../../util/json/fields.js';
import type { Proposal } from '../types.js';

const LONGEST_NOTE = 4000;

export function readProposal(fields: Fields, id: string): Proposal {
  return {
    id,
    note: fields.required('note', aString),
    testId: fields.optional('testId', aName),
    proposedAt: iso(fields.required('proposedAt', aTime)),
  };
}

/** The note of a new proposal. */
export function readNote(fields: Fields): string {
  const note = fields.required('note', aString).trim();
  if (!note || note.length > LONGEST_NOTE) throw new RangeError(`note must have 1 to ${LONGEST_NOTE} characters`);
  return note;
}

/** A proposal waits for the user until they rate its record again. `ratedAt` is in epoch milliseconds. */
export const isOpen = ({ proposedAt }: Proposal, ratedAt: number): boolean => Date.parse(proposedAt) >= ratedAt;
