export const HEARTBEAT_MS = 30_000;

export const sessionLock = (id: string): string => `session:${id}`;
