import type { StoreReader } from '../reader.js';
import { findCalls, matchCalls, toolNames } from './call-search.js';
import type { Database } from './database.js';
import { idsContaining, searchCalls } from './digests/text-search.js';
import { ignoredOf } from './ignored-fields.js';
import { rowOf, visibleCalls, summariesOf, toolsOf, withBody } from './records.js';

import { allFlagged, recordIdsOfTool, recordOf, rerunArchived } from './whole-records.js';

export const readerOf = (db: Database): StoreReader => ({
  subscribe: (listener) => db.changes.subscribe(listener),
  findCalls: (filter, cursor) => db.read((tx) => (filter.search ? searchCalls : findCalls)(tx, filter, cursor)),
  matchCalls: (ids, filter) =>
    db.read(async (tx) => {
      const calls = await matchCalls(tx, ids, filter);
      return filter.search ? idsContaining(tx, calls, filter.search) : calls.map(({ id }) => id);
    }),
  callRows: (ids) => db.read(async (tx) => Promise.all((await visibleCalls(tx, ids)).map((call) => rowOf(tx, call)))),
  callsWithBodies: (ids) =>
    db.read(async (tx) => Promise.all((await visibleCalls(tx, ids)).map((call) => withBody(tx, call)))),
  record: (id, callId) => db.read((tx) => recordOf(tx, id, callId)),
  summaries: (ids) => db.read((tx) => summariesOf(tx, ids)),
  recordsOfTool: (toolName, since, limit) =>
    db.read(async (tx) => summariesOf(tx, await recordIdsOfTool(tx, toolName, since, limit))),
  flagged: () => db.read(allFlagged),
  rerunArchived: () => db.read(rerunArchived),
  ignoredFields: () => db.read(ignoredOf),
  definitions: (hash) => db.read((tx) => toolsOf(tx, hash)),
  toolNames: () => db.read(toolNames),
});
