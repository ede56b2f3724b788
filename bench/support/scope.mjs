import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Owns servers, processes and folders. `after` is what the test helpers expect of a test. */
export class Scope {
  #steps = [];

  after(step) {
    this.#steps.push(step);
  }

  folder() {
    const path = mkdtempSync(join(tmpdir(), 'mcp-bench-'));
    this.after(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 }));
    return path;
  }

  /** Undoes everything, newest first. One failure does not leave the rest running. */
  async close() {
    while (this.#steps.length) {
      try {
        await this.#steps.pop()();
      } catch (error) {
        console.error(`Cannot clean up: ${error.message}`);
      }
    }
  }

  /** Runs `job` in a scope of its own, which ends with the job or with this scope. */
  async within(job) {
    const inner = new Scope();
    this.after(() => inner.close());
    try {
      return await job(inner);
    } finally {
      await inner.close();
    }
  }
}
