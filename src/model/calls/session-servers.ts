import type { Session } from '../types.js';

/** A session may span servers. Its `server` then joins their names with this. */
export const SERVER_SEPARATOR = ', ';

export const spansServer = ({ server }: Session, name: string): boolean =>
  `${SERVER_SEPARATOR}${server}${SERVER_SEPARATOR}`.includes(`${SERVER_SEPARATOR}${name}${SERVER_SEPARATOR}`);
