import { expect } from 'chai';
import { callPages } from '../../src/store/reader.ts';
import { connected, freshInspector, rejection } from '../support/in-browser.mjs';
import { entries } from '../support/stored.mjs';

describe('a store that is denied IndexedDB', () => {
  beforeEach(() => {
    indexedDB.open = () => {
      throw new DOMException('Denied', 'SecurityError');
    };
  });
  afterEach(() => delete indexedDB.open);

  it('imports, pages, searches, rates and prunes in memory', async () => {
    const inspector = freshInspector({ maxUnratedCalls: 120 });
    const { store } = inspector.core;
    const found = async (filter) => (await Array.fromAsync(callPages(store, filter))).flat();
    await inspector.importCalls(entries(130, (n) => ({ toolName: `tool-${n % 2}` })));
    expect(await found({})).to.eql(Array.from({ length: 120 }, (_, n) => `c${129 - n}`));
    expect(await found({ search: 'answer 77' })).to.eql(['c77']);
    expect(await store.toolNames()).to.eql(['tool-0', 'tool-1']);
    expect(await inspector.rate('c77', 'bad')).to.include({ priority: 1 });
    expect((await rejection(inspector.rate('c0', 'bad'))).message).to.include('no record');
  });

  it('leaves nothing on disk when its page closes', async () => {
    const inspector = await connected();
    await inspector.callTool({ tool: 'sum' });
    dispatchEvent(new Event('pagehide'));
    expect(Object.keys(localStorage).filter((key) => key.includes(`${inspector.core.storeName}"`))).to.eql([]);
    expect(await indexedDB.databases()).to.satisfy(
      (all) => !all.some(({ name }) => name.endsWith(inspector.core.storeName)),
    );
  });
});
