import { Client } from '@modelcontextprotocol/client';
import { expect } from 'chai';
import { formatEntry } from '../../src/project/traffic/format.ts';
import { TrafficSync } from '../../src/store/sync/traffic-sync.ts';
import { eventually, freshInspector, serverWith, storeOf, TOOLS } from '../support/in-browser.mjs';

async function seenBy(inspector) {
  const [session] = await storeOf(inspector).sessions();
  return (await storeOf(inspector).definitions(session.toolList)).map(({ name }) => name);
}

describe('the tool list that a client saw', () => {
  it('is kept for an observed client', async () => {
    const inspector = freshInspector();
    const client = new Client({ name: 'host', version: '1' });
    await client.connect(inspector.observe(await serverWith(TOOLS)()));
    await client.listTools();
    await eventually(async () => expect(await seenBy(inspector)).to.eql(Object.keys(TOOLS)));
    await client.close();
  });

  it('is taken from a traffic log', async () => {
    const inspector = freshInspector();
    const log = [
      { type: 'session', session: { server: 's', startedAt: Date.now() } },
      { type: 'tools', tools: [{ name: 'a' }, { name: 'b' }] },
    ];
    const files = { list: async () => ['one.jsonl'], read: async () => log.map(formatEntry).join('') };
    await new TrafficSync(storeOf(inspector), files, () => 0, expect.fail).poll();
    expect(await seenBy(inspector)).to.eql(['a', 'b']);
  });
});
