/** Reads one `Name: value` per line. An error never quotes a value, which may be a secret. */
export function parseHeaderLines(text: string): Record<string, string> {
  const seen = new Set<string>();
  const entries = text.split('\n').flatMap((line, index): [string, string][] => {
    if (!line.trim()) return [];
    const [, name, value] = /^([^\s:]+)\s*:\s*(.*)$/.exec(line.trim()) ?? [];
    if (!name) throw new Error(`Line ${index + 1} of the headers is not "Name: value".`);
    if (!value) throw new Error(`The header "${name}" has no value. Give it one, or remove its line.`);
    if (seen.has(name.toLowerCase())) throw new Error(`The header "${name}" is given twice.`);
    seen.add(name.toLowerCase());
    return [[name, value]];
  });
  return Object.fromEntries(entries);
}
