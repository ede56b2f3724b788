import { once } from 'node:events';
import { basename } from 'node:path';
import type { SaveEvent } from '../../host/protocol.js';
import { callsIn, planTest } from '../../model/saved-tests/plan.js';
import { POLICY_PATH } from '../../model/product.js';
import { TESTS_FOLDER } from '../../project/paths.js';
import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import { ProjectWatcher } from '../files/project-watcher.js';
import type { NodeFiles } from '../node-files.js';
import type { ServerConfig } from '../servers/server-config.js';
import { stopSignal } from '../system.js';
import { type WatchedServer, WatchedServers } from '../watch/watched-servers.js';
import { print, Suite } from './suite.js';
import type { TestProject } from './test-project.js';

/** Reruns tests whenever their servers' code or their own files are saved. */
class TestWatch {
  /** What was saved since the last pass that ended. */
  private readonly servers = new Set<ServerConfig>();
  private readonly tests = new Set<string>();
  private pass = new AbortController();
  private readonly watched: WatchedServers;

  /** @param chosen The ids on the command line. With none, it is every test that there is at the time. */
  constructor(
    private readonly files: NodeFiles,
    private readonly project: TestProject,
    private readonly chosen: string[],
    private readonly stopped: AbortSignal,
  ) {
    const options = { watch: { all: true }, warn: console.error };
    this.watched = new WatchedServers(files.root, project.servers, options, (event) => this.onSave(event));
  }

  async run(): Promise<void> {
    const watcher = new ProjectWatcher(this.files, ({ paths = [] }) => this.onFiles(paths));
    await this.watched.ready;
    this.owe('Running the tests.', this.project.servers);
    await once(this.stopped, 'abort');
    watcher.stop();
    await Promise.all([this.watched.close(), this.settle()]);
  }

  private onSave(event: SaveEvent): void {
    if (event.type !== 'saved') return;
    const servers = this.project.servers.filter((_config, index) => event.servers.includes(index));
    this.owe(`${event.files.join(', ')} was saved.`, servers);
  }

  private onFiles(paths: string[]): void {
    const tests = paths.filter((path) => path.startsWith(`${TESTS_FOLDER}/`));
    for (const path of tests) this.tests.add(basename(path, '.json'));
    if (paths.includes(POLICY_PATH)) this.owe(`${POLICY_PATH} was saved.`, this.project.servers);
    else if (tests.length) this.owe(`${tests.join(', ')} was saved.`, []);
  }

  private owe(cause: string, servers: ServerConfig[]): void {
    for (const config of servers) this.servers.add(config);
    print(`\n${cause}`);
    this.pass.abort();
    void this.settle();
  }

  private readonly settle = coalesce(async () => {
    const signal = AbortSignal.any([this.stopped, (this.pass = new AbortController()).signal]);
    // Through the watcher, which must know when a server is busy to tell its own writes from saves.
    const host = (config: ServerConfig): WatchedServer =>
      this.watched.all[this.project.servers.indexOf(config)] as WatchedServer;
    try {
      const due: string[] = [];
      for (const id of this.chosen.length ? this.chosen : await this.project.library.ids())
        if (await this.isDue(id)) due.push(id);
      signal.throwIfAborted();
      await new Suite(this.project, { signal, host }).runUnasked(due);
      signal.throwIfAborted();
      this.servers.clear();
      this.tests.clear();
    } catch (error) {
      if (!signal.aborted) console.error(messageOf(error));
    }
  });

  private async isDue(id: string): Promise<boolean> {
    const { library, servers } = this.project;
    if (this.tests.has(id) || this.servers.size === servers.length) return true;
    const mayBeOwed = (name: string | undefined): boolean => {
      const named = servers.find((config) => name && config.name === name);
      return named ? this.servers.has(named) : this.servers.size > 0;
    };
    try {
      const plan = await planTest(await library.get(id), async (nested) => (await library.get(nested)).test);
      return callsIn(plan).some(({ frame }) => mayBeOwed(frame.server) || this.tests.has(frame.nestedId ?? ''));
    } catch {
      return true; // Its run says what is wrong with it.
    }
  }
}

/** Runs until the process is told to stop. */
export const watchTests = (files: NodeFiles, project: TestProject, chosen: string[]): Promise<void> =>
  new TestWatch(files, project, chosen, stopSignal()).run();
