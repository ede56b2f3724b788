import type { HostFrame, OpenChannel } from '../transport/links/channel.js';

/** Handling a frame costs the page something however short it is. */
const FRAME_COST = 256;
const ACK_COST = 64_000;

/** What a frame adds to a page's backlog. Page and host must count alike. */
export function costOf(frame: HostFrame): number {
  return FRAME_COST + ('line' in frame ? frame.line.length : 'text' in frame ? frame.text.length : 0);
}

/** The page's side of back-pressure: it tells the host how much it has handled. */
export function withAcks(open: OpenChannel): OpenChannel {
  return (onFrame, fixture) => {
    let cost = 0;
    const channel = open((frame) => {
      cost += costOf(frame);
      if (cost >= ACK_COST) {
        channel.send({ type: 'ack', cost });
        cost = 0;
      }
      onFrame(frame);
    }, fixture);
    return channel;
  };
}
