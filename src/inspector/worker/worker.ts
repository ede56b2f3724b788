import './hide-location.js';
import { runTask, type TaskName } from '../../model/stoppable.js';
import { messageOf } from '../../util/errors.js';

export type WorkerReport = 'ready' | { value: unknown } | { error: string };

const report = (message: WorkerReport): void => postMessage(message);

onmessage = ({ data: [name, args] }: MessageEvent<[TaskName, unknown[]]>) => {
  try {
    report({ value: runTask(name, args) });
  } catch (error) {
    report({ error: messageOf(error) });
  }
};

// The clock starts now, so that a slow start on a busy machine is not blamed on the task.
report('ready');
