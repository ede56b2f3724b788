/** Says that a record or a test goes to another server than the one that it names. */
export const standInNote = (unknown: string, used: string): string =>
  `There is no server "${unknown}", so "${used}", which has the tool, stands in for it.`;
