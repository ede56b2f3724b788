// Real stores and a real git repository, in Node.
import 'fake-indexeddb/auto';
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildCall } from '../../src/model/calls/call.ts';
import { RECORDS_PATH } from '../../src/model/product.ts';
import { NodeFiles } from '../../src/node/node-files.ts';
import { parseRecordsFile } from '../../src/project/records-file/format.ts';
import { Database } from '../../src/store/idb/database.ts';
import { storeOf } from '../../src/store/idb/idb-store.ts';
import { FileSync } from '../../src/store/sync/file-sync.ts';
import { tempFolder } from './cli.mjs';
import { gitIn } from './git.mjs';

globalThis.navigator ??= {};
// An open channel would keep the tests from ending.
globalThis.BroadcastChannel = class extends BroadcastChannel {
  set onmessage(_listener) {}
  postMessage() {}
  constructor(name) {
    super(name);
    this.close();
  }
};

export function newProject() {
  const root = tempFolder();
  const path = join(root, RECORDS_PATH);
  const text = () => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
  return {
    root,
    path,
    text,
    git: gitIn(root),
    records: () => (text() ? parseRecordsFile(text()).records : []),
    write(content) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    },
  };
}

/** The same folder as a host with no conditional writes would offer it. */
export function plainFiles(root) {
  const files = new NodeFiles(root);
  return Object.fromEntries(['read', 'write', 'list', 'remove', 'stat'].map((op) => [op, files[op].bind(files)]));
}

let stores = 0;
let lastStart = 0;

/** One browser profile's store, which syncs only when told to. */
export class Profile {
  constructor(files, name = `profile-${stores++}`) {
    const fail = (error) => Promise.reject(error);
    this.files = typeof files === 'string' ? new NodeFiles(files) : files;
    this.store = storeOf(new Database(name, fail, fail));
    this.reopen();
  }

  /** As a new page does. With `isExplicit`, as `syncTo` does. */
  reopen(isExplicit = false) {
    this.fileSync = new FileSync(this.store, this.files, isExplicit);
    return this;
  }

  async sync() {
    const records = await this.fileSync.run();
    await this.fileSync.privateSync.read(assert.ifError);
    return records;
  }

  async call(id, answer = `answer ${id}`, { logs, ...more } = {}) {
    const startedAt = (lastStart = Math.max(Date.now() + 1, lastStart + 1));
    const start = { id, server: 's', toolName: 'sum', input: '{}', startedAt, ...more };
    const result = typeof answer === 'string' ? { content: [{ type: 'text', text: answer }] } : answer;
    await this.store.importCalls([buildCall(start, { status: 'completed', result, logs })]);
  }

  async flag(id, comment, answer, more) {
    await this.call(id, answer, more);
    await this.store.rate(id, 'bad', comment);
    await this.sync();
  }

  async delete(id) {
    await this.store.hide([id], Date.now() + 6000);
    await this.sync();
  }

  async flagged() {
    return (await this.store.flagged()).map(({ id, review }) => `${id} ${review.comment}`.trim());
  }

  async displaced() {
    return this.store.sync.displaced();
  }

  async writeBack(id) {
    await this.store.sync.writeBack(id);
    await this.sync();
  }
}
