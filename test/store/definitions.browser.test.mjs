import { expect } from 'chai';
import { eventually, freshInspector, say, serverWith } from '../support/in-browser.mjs';
import { dump } from '../support/stored.mjs';

/** One whole session with a server whose `sum` has this description. */
async function session(inspector, description) {
  const tools = { sum: { description, run: () => say('3') }, idle: { run: () => say('') } };
  await inspector.connect({ name: 's', transport: serverWith(tools) });
  const { id } = await inspector.callTool({ tool: 'sum' });
  await eventually(async () => expect((await inspector.core.store.sessions())[0].toolList).to.be.a('string'));
  await inspector.disconnect();
  await eventually(async () => expect((await inspector.core.store.sessions())[0].endedAt).to.be.a('number'));
  return id;
}

describe('tool definitions', () => {
  it('are stored once each, and leave with the last call or session that points to them', async () => {
    const inspector = freshInspector();
    const { store } = inspector.core;
    const descriptionAt = async (id) => {
      const [{ first }] = await store.summaries([id]);
      return (await store.definitions(first.definition))[0].description;
    };
    const stored = async () => (await dump(inspector)).definitions.map(({ text }) => (text ? 'tool' : 'list')).sort();

    const old = await session(inspector, 'Adds');
    await session(inspector, 'Adds');
    expect(await stored()).to.eql(['list', 'tool', 'tool']);
    const changed = await session(inspector, 'Adds two numbers');
    expect(await stored()).to.eql(['list', 'list', 'tool', 'tool', 'tool']);
    expect([await descriptionAt(old), await descriptionAt(changed)]).to.eql(['Adds', 'Adds two numbers']);
    const [{ toolList }] = await store.sessions();
    expect((await store.definitions(toolList)).map(({ name }) => name)).to.eql(['sum', 'idle']);

    await inspector.rate(old, 'bad');
    await store.exclusively('retention', () => store.prune({ maxSessions: 0 }));
    expect([await stored(), await descriptionAt(old)]).to.eql([['tool'], 'Adds']);
    await store.hide([old], 1);
    await store.eraseDue(Infinity);
    expect(await dump(inspector)).to.deep.include({ definitions: [], definitionUses: [] });
  });
});
