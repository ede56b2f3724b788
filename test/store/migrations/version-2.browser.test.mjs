import { expect } from 'chai';
import { getInspector } from '../../../src/index.ts';
import { openStore } from '../../../src/store/open-store.ts';
import { rejection } from '../../support/in-browser.mjs';
import { dump, openRaw } from '../../support/stored.mjs';
import { fillVersion1 } from '../../support/version-1-store.mjs';

// `npm run bench -- upgrade` does the same with 100,000 calls, and closes a tab in mid-upgrade.
const layout = await (await fetch('/test/fixtures/formats/indexeddb-v1.json')).json();

async function rowsOf(storeName) {
  const db = await openRaw({ core: { storeName } });
  const rows = await Promise.all(Object.keys(layout).map(async (name) => [name, await db.getAll(name)]));
  db.close();
  return { version: db.version, ...Object.fromEntries(rows) };
}

describe('the upgrade to version 2', () => {
  it('keeps every row, and works out which call each rating was about', async () => {
    await fillVersion1({ store: 'upgraded', layout, records: 5100 });
    const before = await rowsOf('upgraded');
    const inspector = getInspector('upgraded');
    const { calls, bodies, reviews } = await dump(inspector);
    expect(JSON.stringify([calls, bodies])).to.equal(JSON.stringify([before.calls, before.bodies]));
    expect(reviews.map(({ judgedId, ...review }) => review)).to.eql(before.reviews);
    expect(reviews.filter(({ id, judgedId }) => judgedId === `${id}-judged`)).to.have.length(204);
    const { judged, runId } = await inspector.core.store.record('c000025');
    expect([judged.callId, runId]).to.eql(['c000025-judged', 'c000025-latest']);
  });

  for (const [name, fail] of [
    ['is aborted', (store) => store.transaction.abort()],
    ['throws', () => null.oops],
  ]) {
    it(`changes nothing when it ${name} halfway, says so, and works the next time`, async () => {
      await fillVersion1({ store: name, layout, records: 100 });
      const before = await rowsOf(name);
      const open = () => openStore(name, { retention: () => ({}), report() {}, onLimited: expect.fail });
      const { put } = IDBObjectStore.prototype;
      let writes = 0;
      IDBObjectStore.prototype.put = function (...args) {
        if (this.transaction.mode === 'versionchange' && ++writes === 3) fail(this);
        return put.apply(this, args);
      };
      const error = await rejection(open().sessions()).finally(() => (IDBObjectStore.prototype.put = put));
      expect(error.message).to.include('could not be upgraded, and is unchanged');
      expect(await rowsOf(name)).to.eql(before);
      expect((await open().record('c000075')).judged.callId).to.equal('c000075-judged');
    });
  }
});
