/** `error` and `warning` come from linting; `breaking` and `change` from comparing with earlier definitions. */
export type Level = 'error' | 'warning' | 'breaking' | 'change';

export interface Finding {
  level: Level;
  /** Absent for a fault of the list itself. A prompt or a resource has its kind in front. */
  tool?: string;
  message: string;
  /** How to mend it. */
  fix: string;
}

export const failsCheck = ({ level }: Finding): boolean => level === 'error' || level === 'breaking';
