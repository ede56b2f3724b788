import { fingerprint } from '../model/saved-tests/versions.js';

/** The name of a file about one record, without its ending. A record's id can be any text, and a file's name cannot. */
export const fileNameOf = (id: string): string => (/^[a-z\d][a-z\d-]{7,63}$/.test(id) ? id : `_${fingerprint(id)}`);
