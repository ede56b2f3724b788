import { expect } from 'chai';
import { judgedCallOf } from '../../src/model/records/record.ts';
import { connected, freshInspector, say } from '../support/in-browser.mjs';
import { dump, entry } from '../support/stored.mjs';

/** An inspector with one record, of a tool that answers 0, 1, 2 and so on. */
async function counting() {
  let count = 0;
  const inspector = await connected({ count: { run: () => say(String(count++)) } });
  const { id } = await inspector.callTool({ tool: 'count' });
  const rerun = async (times) => {
    for (let n = 0; n < times; n++) await inspector.rerun(id);
  };
  return { inspector, id, rerun };
}

const judgedText = async ({ core }, id) => judgedCallOf(await core.store.record(id))?.call.outputPreview;
const fileOf = async (inspector) => JSON.parse(await (await inspector.sync()).exportText());
const take = async (inspector, file) =>
  (await inspector.sync()).importFile(new File([JSON.stringify(file)], 'records.json'));

describe("a record's reruns", () => {
  it('are cut to the first call, the judged one and the 20 latest, with true totals', async () => {
    const { inspector, id, rerun } = await counting();
    await rerun(2);
    await inspector.rate(id, 'good');
    await rerun(24);
    const { calls, bodies, sessions, unrated } = await dump(inspector);
    const kept = calls.map(({ outputPreview }) => Number(outputPreview)).sort((a, b) => a - b);
    expect(kept).to.eql([0, 2, ...Array.from({ length: 20 }, (_, n) => n + 7)]);
    expect([bodies.length, sessions[0].calls, unrated.calls]).to.eql([22, 22, 0]);
    expect(await judgedText(inspector, id)).to.equal('2');
  });

  it('all stay when they are imported', async () => {
    const inspector = freshInspector();
    await inspector.importCalls(Array.from({ length: 30 }, (_, n) => entry(n, { rerunOf: n ? 'c0' : undefined })));
    expect((await dump(inspector)).calls).to.have.length(30);
  });
});

describe('the judged call', () => {
  it('stays through reruns and comments, moves when the record is rated again, and goes with the rating', async () => {
    const { inspector, id, rerun } = await counting();
    await inspector.rate(id, 'good');
    await rerun(1);
    await inspector.core.store.comment(id, 'Hm');
    expect(await judgedText(inspector, id)).to.equal('0');
    await inspector.rate(id, 'good');
    expect(await judgedText(inspector, id)).to.equal('1');
    await inspector.rate(id, null);
    expect(await judgedText(inspector, id)).to.equal(undefined);
  });

  it('is never a cancelled rerun', async () => {
    const inspector = freshInspector();
    await inspector.importCalls([entry(0), entry(1, { rerunOf: 'c0', status: 'cancelled', result: undefined })]);
    await inspector.rate('c0', 'good');
    expect(await judgedText(inspector, 'c0')).to.equal('answer 0');
  });

  it('reaches another browser through the records file, which that browser leaves as it is', async () => {
    const { inspector, id, rerun } = await counting();
    const other = freshInspector();
    for (const expected of ['1', '3']) {
      await rerun(1);
      await inspector.rate(id, 'good');
      await rerun(1);
      const file = await fileOf(inspector);
      await take(other, file);
      expect(await judgedText(other, id)).to.equal(expected);
      expect(await fileOf(other)).to.eql(file);
    }
  });

  it('follows a rating by the first release, which leaves `judged` behind in the file', async () => {
    const { inspector, id, rerun } = await counting();
    await rerun(1);
    await inspector.rate(id, 'good');
    await rerun(1);
    const file = await fileOf(inspector);
    const [record] = file.records.count;
    Object.assign(record, { rating: 'bad', changedAt: { ...record.changedAt, rating: '2099-01-01T00:00:00.000Z' } });
    await take(inspector, file);
    expect(await judgedText(inspector, id)).to.equal('2');
  });
});
