import type { Upgrade } from './upgrade.js';

export const toVersion3: Upgrade = async (db) => {
  db.createObjectStore('evidence');
};
