const LOCKED_OUT = new RegExp(
  [
    'database (is locked|failed to open)|SQLITE_BUSY|LEVEL_LOCKED|EADDRINUSE|ELOCKED',
    String.raw`(not|cannot|can't|failed to|unable to) (acquire|obtain|get|set|take)( \w+){0,2} lock`,
    'lock.{0,200}(already|is) (being )?held|(locked|in use|used) by (another (process|instance)|pid|process)',
    'EEXIST.{0,300}lock|is already in use for /',
  ].join('|'),
  'i',
);

const FAULTY_CODE =
  /\b(Syntax|Reference|Type|Name|Import|ModuleNotFound|Indentation|Attribute|Transform)Error\b|Cannot find (module|package)|error TS\d/;

/** Whether a tool's error says that another process holds its database. "The account is locked" does not. */
export const isLockError = (message: string): boolean => LOCKED_OUT.test(message);

/** Whether a server that did not start may have been kept out. Many say so in words of their own, or say nothing. */
export const mayBeLockedOut = (message: string): boolean => isLockError(message) || !FAULTY_CODE.test(message);

export const LOCK_HELD = 'Another process of this server is running, and may hold its lock.';

export const stateLost = (name: string): string =>
  `${name} allows one process at a time, and was stopped for another. What it kept in memory is lost.`;
