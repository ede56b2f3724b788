import { expect } from 'chai';
import { callPages } from '../../src/store/reader.ts';
import { freshInspector, say, storeOf } from '../support/in-browser.mjs';
import { dump, entries, entry } from '../support/stored.mjs';

it('digests change no answer, also after the calls in them change', async () => {
  const inspector = freshInspector();
  const store = storeOf(inspector);
  const found = async (filter) => (await Array.fromAsync(callPages(store, filter))).flat();
  const answers = async () => [
    await inspector.stats(),
    await inspector.stats({ rating: 'bad' }),
    await inspector.stats({ from: entry(100).startedAt, to: entry(300).startedAt }),
    await found({ search: 'answer 39' }),
    await found({ search: 'answer 39', tool: 'odd' }),
  ];
  await inspector.importCalls(entries(400, (n) => ({ toolName: n % 2 ? 'odd' : 'even', durationMs: n })));
  await inspector.rate('c7', 'bad');
  const plain = await answers();
  expect(plain[0][0]).to.include({ toolName: 'even', calls: 200, failures: 0, p50Ms: 198, p95Ms: 378 });
  expect([plain[1].length, plain[2][0].calls, plain[3].length, plain[4].length]).to.eql([1, 100, 11, 6]);
  await store.buildDigests(0);
  expect((await dump(inspector)).digests).to.have.length(2);
  expect(await answers()).to.eql(plain);

  await inspector.rate('c8', 'bad', 'a needle');
  await inspector.importCalls([entry(300, { id: 'late', result: say('another needle') })]);
  expect(await found({ search: 'needle' })).to.eql(['late', 'c8']);
  expect([(await inspector.stats()).length, (await inspector.stats({ rating: 'bad' })).length]).to.eql([3, 2]);
});
