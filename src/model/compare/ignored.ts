/** The user's rules, as the records file lists them. `rules.ts` says what the keys and the entries mean. */
export type IgnoredFields = ReadonlyMap<string, readonly string[]>;

export interface IgnoreEdit {
  toolName: string;
  field: string;
  isIgnored: boolean;
}

/** What a store knows: the records file's list when it was last read, and the user's edits that it did not have. */
export interface IgnoreState {
  inFile: IgnoredFields;
  unsent: IgnoreEdit[];
}

export const NOTHING_IGNORED: IgnoreState = { inFile: new Map(), unsent: [] };

export function ignoredNow({ inFile, unsent }: IgnoreState): IgnoredFields {
  const ignored = new Map(inFile);
  for (const { toolName, field, isIgnored } of unsent) {
    const others = ignored.get(toolName)?.filter((other) => other !== field) ?? [];
    if (isIgnored || others.length) ignored.set(toolName, isIgnored ? [...others, field].sort() : others);
    else ignored.delete(toolName);
  }
  return ignored;
}

export function withEdit({ inFile, unsent }: IgnoreState, edit: IgnoreEdit): IgnoreState {
  const others = unsent.filter(({ toolName, field }) => toolName !== edit.toolName || field !== edit.field);
  return { inFile, unsent: [...others, edit] };
}

/** The file is the truth. An edit that it holds has been sent, so a later change of the file is not undone. */
export function withFile({ unsent }: IgnoreState, inFile: IgnoredFields): IgnoreState {
  const isSent = ({ toolName, field, isIgnored }: IgnoreEdit): boolean =>
    (inFile.get(toolName)?.includes(field) ?? false) === isIgnored;
  return { inFile, unsent: unsent.filter((edit) => !isSent(edit)) };
}
