import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ConnectionError } from '../../../src/model/servers/connection-error.ts';
import { Catalogue } from '../../../src/transport/connection/catalogue.ts';
import { DEFAULT_CACHE_TIMES } from '../../../src/transport/connection/cache-times.ts';

/** A catalogue on a mocked clock. Unless `answer` says otherwise, the nth request lists `[n]`. */
function catalogueOf(t, answer = (n) => ({ items: [n] })) {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'] });
  const seen = { requests: 0, refreshes: [] };
  const list = async () => ({ faults: [], ...(await answer(++seen.requests)) });
  const catalogue = new Catalogue(
    list,
    () => DEFAULT_CACHE_TIMES,
    (refresh) => seen.refreshes.push(refresh),
  );
  return { catalogue, seen, pass: (ms) => t.mock.timers.tick(ms) };
}

test('a list is fresh for 60 s', async (t) => {
  const { catalogue, seen, pass } = catalogueOf(t);
  assert.deepEqual(await Promise.all([catalogue.get(), catalogue.get()]), [[1], [1]]);
  pass(59_999);
  assert.deepEqual([await catalogue.get(), seen.refreshes.at(-1).usedCache], [[1], true]);
  pass(1);
  assert.deepEqual([await catalogue.get(), seen.refreshes.at(-1).usedCache], [[2], false]);
});

test("the server's own life for a list wins, even when it is 0", async (t) => {
  const { catalogue, pass } = catalogueOf(t, (n) => ({ items: [n], ttlMs: n === 1 ? 0 : 90_000 }));
  await catalogue.get();
  assert.deepEqual(await catalogue.get(), [2]);
  pass(80_000);
  assert.deepEqual(await catalogue.get(), [2]);
});

test('refreshes within 2 s of a request collapse into one', async (t) => {
  const { catalogue, seen, pass } = catalogueOf(t);
  await catalogue.get();
  const refreshes = [1, 2, 3].map(() => catalogue.get('user'));
  pass(1999);
  assert.deepEqual([catalogue.value.activity, seen.requests], ['throttled', 1]);
  pass(1);
  assert.deepEqual(await Promise.all(refreshes), [[2], [2], [2]]);
  assert.equal(catalogue.value.activity, 'idle');
  assert.deepEqual(seen.refreshes.at(-1), { reason: 'user', usedCache: false, throttled: true });
});

for (const reason of ['forced', 'list-changed', 'connected']) {
  test(`"${reason}" skips the cache and the wait, and settles a throttled refresh`, async (t) => {
    const { catalogue, seen, pass } = catalogueOf(t);
    await catalogue.get();
    const throttled = catalogue.get('user');
    assert.deepEqual([await catalogue.get(reason), catalogue.value.activity], [[2], 'idle']);
    pass(2000);
    assert.deepEqual([await throttled, seen.requests], [[2], 2]);
  });
}

test('a slow answer does not replace a newer one', async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { catalogue } = catalogueOf(t, (n) => (n === 1 ? held : { items: [n] }));
  const slow = catalogue.get();
  await catalogue.get('list-changed');
  release({ items: [1] });
  await slow;
  assert.deepEqual(catalogue.value.items, [2]);
});

test('a failure keeps the old list and is not cached', async (t) => {
  const broken = new ConnectionError('invalid-response', 'No array');
  const { catalogue } = catalogueOf(t, (n) => (n === 2 ? Promise.reject(broken) : { items: [n] }));
  await catalogue.get();
  await assert.rejects(catalogue.get('forced'), broken);
  assert.deepEqual([catalogue.value.items, catalogue.value.error], [[1], broken]);
  assert.deepEqual([await catalogue.get(), catalogue.value.error], [[3], undefined]);
});
