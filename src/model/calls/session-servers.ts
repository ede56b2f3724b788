import type { Session } from '../types.js';

/** A session may span servers. Its `server` then names them all, with this between. */
export const SERVERS_APART = ', ';

export const spansServer = ({ server }: Session, name: string): boolean =>
  `${SERVERS_APART}${server}${SERVERS_APART}`.includes(`${SERVERS_APART}${name}${SERVERS_APART}`);
