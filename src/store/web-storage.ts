/** Removes a store's drafts and preferences. The keys of a store called "a:b" begin like those of "a", and stay. */
export async function clearWebStorage(storeName: string): Promise<void> {
  const name = `mcp-inspector:${storeName}`;
  const databases = (await indexedDB.databases().catch(() => [])).map((database) => `${database.name}:`);
  const others = databases.filter((other) => other.startsWith(`${name}:`) && other !== `${name}:`);
  for (const kind of ['tool', 'prompt']) {
    const lastPick = `mcp-inspector-last:${kind}`;
    if (localStorage.getItem(lastPick) === localStorage.getItem(`${name}:${kind}`)) localStorage.removeItem(lastPick);
  }
  const isOwn = (key: string): boolean => key.startsWith(`${name}:`) && !others.some((other) => key.startsWith(other));
  for (const area of [localStorage, sessionStorage]) {
    for (const key of Object.keys(area).filter(isOwn)) area.removeItem(key);
  }
}
