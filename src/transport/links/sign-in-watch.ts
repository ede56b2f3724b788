import type { OpenChannel } from './channel.js';
import type { ServerTarget } from '../types.js';

/** The same target, which reports how many of its requests its host holds back for a sign-in. */
export function watchSignIns(target: ServerTarget, report: (waiting: number) => void): ServerTarget {
  const { hosted } = target;
  if (!hosted) return target;
  const open: OpenChannel = (onFrame) => {
    let waiting = 0;
    return hosted.open((frame) => {
      if (frame.type === 'stderr' && frame.waiting !== undefined) report((waiting += frame.waiting ? 1 : -1));
      onFrame(frame);
    });
  };
  return { ...target, hosted: { ...hosted, open } };
}
