import type { PartingNotes } from '../../parting-notes.js';
import { changeOf } from '../../reader.js';
import type { Database } from '../database.js';

/** Work that writes in several steps. It must end first, or its later steps would fill the store again. */
const WRITERS = ['retention', 'parting', 'sync', 'traffic'];

export async function erase(db: Database, notes: PartingNotes): Promise<void> {
  db.announce(changeOf({ erasure: 'begun' }));
  const wipe = async (): Promise<void> => {
    await db.clear();
    if (!db.isInMemory) notes.discard();
  };
  try {
    await WRITERS.reduce((job, purpose) => () => db.exclusively(purpose, job), wipe)();
  } finally {
    db.announce(changeOf({ erasure: 'done', project: true }));
  }
}
