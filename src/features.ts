/**
 * The code that a page fetches only when it is first needed. Views are not listed: each loads through its `Chunk`.
 * An entry is a whole feature, and large enough to be worth a request.
 */
export const features = {
  /** The MCP client, with zod. */
  client: () => import('./transport/connection/connection.js'),
  /** Checking a result against its `outputSchema`, with the JSON Schema validator. */
  outputSchema: () => import('./model/schema/output-schema.js'),
  /** Reading and editing a project's policy file, whose rules are templates. */
  policyFile: () => import('./model/policy/policy-file.js'),
  /** Reading a project's saved tests, with JSONPath. */
  savedTests: () => import('./inspector/jobs/saved-tests.js'),
  /** The script of the worker that runs regular expressions under a time limit. */
  worker: () => import('./inspector/worker/worker-source.js'),
  /** Reruns, control runs and the judge. */
  verdicts: () => import('./inspector/verdicts/index.js'),
  /** Drafting inputs from schemas, with its library. */
  cover: () => import('./model/cover/cover.js'),
  /** Reading and writing a linked project folder. */
  sync: () => import('./inspector/sync/sync-loop.js'),
  /** IndexedDB in memory, for `storage: 'memory'` and for a page that is denied storage. */
  memoryStore: () => import('./store/idb/memory-db.js'),
};
