import {
  type IgnoredFields,
  ignoredNow,
  type IgnoreEdit,
  type IgnoreState,
  NOTHING_IGNORED,
  withEdit,
  withFile,
} from '../../model/compare/ignored.js';
import type { Ledger } from './ledger.js';
import { metaOf } from './records.js';
import type { ReadTransaction } from './schema.js';

const textOf = (fields: IgnoredFields): string => JSON.stringify([...fields]);

export const ignoredOf = async (tx: ReadTransaction): Promise<IgnoredFields> =>
  ignoredNow((await metaOf(tx, 'ignored')) ?? NOTHING_IGNORED);

async function editIgnored(ledger: Ledger, edit: (state: IgnoreState) => IgnoreState): Promise<void> {
  const old = (await metaOf(ledger.tx, 'ignored')) ?? NOTHING_IGNORED;
  const state = edit(old);
  await ledger.putMeta('ignored', state);
  if (textOf(ignoredNow(state)) !== textOf(ignoredNow(old))) ledger.change.ignored = true;
}

export function ignoreField(ledger: Ledger, edit: IgnoreEdit): Promise<void> {
  ledger.change.rated = true;
  return editIgnored(ledger, (state) => withEdit(state, edit));
}

export const applyIgnored = (ledger: Ledger, inFile: IgnoredFields): Promise<void> =>
  editIgnored(ledger, (state) => withFile(state, inFile));
