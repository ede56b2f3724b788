import { features } from '../../features.js';
import { isAbout, testCounts } from '../../model/cover/coverage.js';
import type { ToolCover } from '../../model/cover/cover.js';
import { oneLine, plural } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { readPastCalls, seedsOf } from '../../project/past-calls.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { Job } from './job.js';
import { connectOf } from './page-tests.js';
import type { SavedTests } from './saved-tests.js';

const KINDS = {
  crash: 'Crash',
  hang: 'Hang',
  'invalid-output': 'Invalid output',
  'accepts-invalid': 'Accepts invalid input',
};

/** What `cover --write` does, for one of the page's servers. */
export class CoverJob extends Job {
  readonly kind = 'tests';
  private covers: ToolCover[] = [];

  constructor(
    core: Core,
    private readonly tests: SavedTests,
    private readonly server: Server,
  ) {
    super(core);
  }

  protected async work(): Promise<void> {
    const { core, tests, server, signal } = this;
    const { library, files } = tests;
    await this.untilCancelled(server.ready());
    await this.untilCancelled(server.refresh('tools', 'use'));
    const [{ coverServer }, policy, saved, past] = await Promise.all([
      features.cover(),
      policyOf(core).read(),
      library.all(),
      readPastCalls(files),
    ]);
    if (policy.fault) throw new Error(policy.fault);
    const destination = { ...server.destination, tools: server.tools.value.items };
    const names = serversOf(core).all.map(({ name }) => name);

    this.covers = await coverServer({
      ...{ server: destination, policy, signal, projectUri: files.uri, secrets: files.secrets },
      connect: connectOf(core, tests, signal),
      seeds: seedsOf(past, (name) => isAbout(name, server.name, names)),
      fixture: (await server.target.hosted?.listFixture?.()) ?? [],
      tests: testCounts(saved, server, names),
      save: async (name, test) => {
        const id = await library.saveProven(name, test);
        await tests.refresh(id);
        return id;
      },
      onProgress: (doing, done, total) => Object.assign(this, { done, total, status: `${doing}…` }),
    });
    for (const { tool, findings } of this.covers)
      for (const { kind, input, message } of findings)
        this.found({ text: `${KINDS[kind]}: ${tool} ${oneLine(stringifyJson(input), 200)}. ${oneLine(message, 500)}` });
    for (const { tool, reason, notes, isRefused } of this.covers) {
      const said = notes?.join(' ') ?? reason;
      if (said && !isRefused) this.found({ text: `${tool}: ${said}` });
    }
    const refused = this.covers.filter(({ isRefused }) => isRefused).map(({ tool }) => tool);
    const waiting = refused.slice(0, 1).map((tool) => ({ server: destination, tool }));
    if (refused.length) this.found({ text: `Not called, since they may write: ${refused.join(', ')}.`, waiting });
  }

  protected summary(): string {
    const { covers, server } = this;
    const [written, tested] = [covers.filter((it) => it.written), covers.filter((it) => it.tests)];
    const findings = plural(covers.flatMap((it) => it.findings).length, 'finding');
    return `Saved ${plural(written.length, 'proven test')}, with ${findings}. ${server.name} has tests for ${tested.length} of ${plural(covers.length, 'tool')}.`;
  }
}
