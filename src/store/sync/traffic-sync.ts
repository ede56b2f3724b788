import { buildCall } from '../../model/calls/call.js';
import { coalesce } from '../../util/coalesce.js';
import type { CountTokens } from '../../model/calls/tokens.js';
import type { ProjectFiles } from '../../project/project-files.js';
import { type TrafficBatch, TrafficReader } from '../../project/traffic/reader.js';
import type { ProjectStore, StoreLocks } from '../store.js';
import { toolListOf } from '../../model/definitions/stored-definition.js';

/** Brings what `tap` logged into the store. A batch and its place in the log are saved together. */
export class TrafficSync {
  private reader?: TrafficReader;
  /** The positions that the reader is at. If the stored ones differ, another tab has read further. */
  private positions?: string;

  constructor(
    private readonly store: ProjectStore & StoreLocks,
    private readonly files: ProjectFiles,
    private readonly countTokens: CountTokens,
    private readonly report: (error: unknown) => void,
  ) {}

  get hasOpenSession(): boolean {
    return this.reader?.hasOpenSession ?? false;
  }

  readonly poll = coalesce(() =>
    this.store.exclusively('traffic', async () => {
      const stored = await this.store.trafficPositions();
      const positions = JSON.stringify(stored);
      if (!this.reader || positions !== this.positions) this.reader = new TrafficReader(this.files, stored);
      this.positions = positions;
      await this.reader.poll((batch) => this.save(batch));
    }),
  );

  private async save({ session, calls, tools, faults, positions }: TrafficBatch): Promise<void> {
    const latest = new Map(calls.map((call) => [call.start.id, call]));
    const built = [...latest.values()].map(({ start, end }) =>
      buildCall(start.rerunOf ? { ...start, unasked: true } : start, end, this.countTokens),
    );
    // The tap has hidden the secrets already.
    const listed = tools && toolListOf(tools, (text) => text);
    const details = session && { ...session, source: 'tap' as const, toolList: listed?.[0].hash };
    const definitions = new Map(listed?.map((definition) => [definition.hash, definition]));
    await this.store.saveTraffic({ session: details, calls: built, definitions }, positions);
    this.positions = JSON.stringify(positions);
    if (faults.length) this.report(new Error(faults.slice(0, 3).join(' ')));
  }
}
