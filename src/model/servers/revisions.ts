/** The first revision with no `initialize`. */
export const MODERN_REVISION = '2026-07-28';

/** Those that a connection can be pinned to, the newest first. */
export const REVISIONS = [MODERN_REVISION, '2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
