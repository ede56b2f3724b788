import type { StoredDefinition } from '../../model/types.js';
import type { WriteTransaction } from './schema.js';

/** Reference counts of definitions. A definition is stored with its first reference, and removed with its last. */
export class DefinitionUses {
  /** The definitions that this transaction may come to use. */
  provided: ReadonlyMap<string, StoredDefinition> = new Map();
  private changes = new Map<string, number>();

  constructor(private readonly tx: WriteTransaction) {}

  count(hash: string | undefined, change: number): void {
    if (hash !== undefined) this.changes.set(hash, (this.changes.get(hash) ?? 0) + change);
  }

  async save(): Promise<void> {
    // Adding or removing a list changes the counts of its tools, which takes a second round.
    while (this.changes.size) {
      const round = [...this.changes].filter(([, change]) => change);
      this.changes = new Map();
      await Promise.all(round.map(([hash, change]) => this.apply(hash, change)));
    }
  }

  private async apply(hash: string, change: number): Promise<void> {
    const uses = this.tx.objectStore('definitionUses');
    const definitions = this.tx.objectStore('definitions');
    const before = (await uses.get(hash)) ?? 0;
    const isUsed = before + change > 0;
    const counted = isUsed ? uses.put(before + change, hash) : uses.delete(hash);
    if (isUsed && before) return void (await counted);
    const [definition] = await Promise.all([isUsed ? this.provided.get(hash) : definitions.get(hash), counted]);
    if (!definition) return;
    for (const member of definition.members ?? []) this.count(member, isUsed ? 1 : -1);
    await (isUsed ? definitions.put(definition) : definitions.delete(hash));
  }
}
