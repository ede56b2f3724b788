import type { Upgrade } from './upgrade.js';

export const toVersion1: Upgrade = (db) => {
  const byId = { keyPath: 'id' };
  db.createObjectStore('sessions', byId);
  db.createObjectStore('bodies', byId);
  db.createObjectStore('meta');
  db.createObjectStore('reviews', byId).createIndex('tool', 'toolName');
  const deletions = db.createObjectStore('deletions', byId);
  deletions.createIndex('eraseAt', 'eraseAt');
  deletions.createIndex('shared', 'shared');
  const calls = db.createObjectStore('calls', byId);
  // The id makes every key unique, so a list can page by key.
  calls.createIndex('order', ['order', 'id']);
  calls.createIndex('session', ['sessionId', 'order', 'id']);
  calls.createIndex('tool', ['toolName', 'order', 'id']);
  calls.createIndex('rerunOf', 'rerunOf');
};
