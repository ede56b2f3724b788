import { features } from '../../features.js';
import type { OutputJudge } from '../../model/schema/output-schema.js';
import { runInWorker } from '../worker/run-in-worker.js';

export const judgeInPage: OutputJudge = async (schema, data) =>
  (await features.outputSchema()).judgeOutput(schema, data, runInWorker);
