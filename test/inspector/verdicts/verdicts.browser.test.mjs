import { expect } from 'chai';
import { verdictsOf } from '../../../src/inspector/verdicts/verdicts.ts';
import { evidencePathOf, readEvidenceFile } from '../../../src/project/evidence-file.ts';
import { reportRecords } from '../../../src/project/records-file/query.ts';
import { queryRecords } from '../../../src/records.ts';
import { connected, eventually, freshInspector, mount, say, storeOf, textOf } from '../../support/in-browser.mjs';
import { newFolder } from '../../support/stored.mjs';

const RECORDS = '.vscode/inspector-records.json';
const GET = { server: 's', toolName: 'get' };
const json = (data) => say(JSON.stringify(data));

/** A record of a tool that answers with whatever `server.answer` gives. */
async function recordOf(answer) {
  const server = { answer };
  const inspector = await connected({ get: { annotations: { readOnlyHint: true }, run: () => server.answer() } });
  const { id, change } = await inspector.callTool({ tool: 'get' });
  expect(change).to.equal(undefined);
  const folder = await newFolder();
  await inspector.syncTo(folder);
  const { files } = await inspector.sync();
  const agentSees = (check, query = { rating: 'all' }) =>
    eventually(async () => {
      const evidence = await readEvidenceFile(files, evidencePathOf(id));
      return check(reportRecords(await files.read(RECORDS), query, { evidenceOf: () => evidence }).records[0]);
    });
  return { server, inspector, id, folder, files, agentSees };
}

describe("a record's change", () => {
  it('is the same for rerun, getRecord and the agent, and is measured from the output that was flagged', async () => {
    const { server, inspector, id, agentSees } = await recordOf(() => json({ n: 0 }));
    server.answer = () => json({ n: 1, uid: crypto.randomUUID(), at: Date.now() });
    expect((await inspector.rerun(id)).change).to.equal('changed');
    expect((await inspector.rate(id, 'bad')).change).to.equal('same');
    for (const [n, change] of [
      [1, 'volatile'],
      [2, 'changed'],
      [2, 'changed'],
    ]) {
      server.answer = () => json({ n, uid: crypto.randomUUID(), at: Date.now() });
      const { lastRunAt, ...rerun } = await inspector.rerun(id);
      expect([rerun.change, (await inspector.getRecord(id)).change]).to.eql([change, change]);
      await agentSees((record) => expect(record).to.include({ change, lastRunAt }));
    }
  });

  it('says that an archived record regressed, with the good output, also in a browser that has only the file', async () => {
    const { server, inspector, id, folder, files, agentSees } = await recordOf(() => say('wrong'));
    server.answer = () => say('right');
    await inspector.rerun(id);
    await inspector.rate(id, 'good');
    expect(await inspector.rerun(id)).to.not.have.property('regressed');
    server.answer = () => say('wrong');
    const record = await inspector.rerun(id);
    expect(record).to.include({ regressed: true, change: 'changed', rating: 'good' });
    expect([record.output[0].text, record.good.output[0].text]).to.eql(['wrong', 'right']);
    await agentSees((reported) =>
      expect(reported).to.include({ regressed: true, output: 'wrong', goodOutput: 'right' }),
    );
    expect(queryRecords(await files.read(RECORDS)).note).to.contain(id);

    const other = freshInspector();
    await other.syncTo(folder);
    expect((await other.getRecord(id)).good.output[0].text).to.equal('right');
    expect(await inspector.rate(id, 'good')).to.not.have.property('regressed');
  });

  it('keeps the last real answer when a rerun is cancelled, and tells its caller', async () => {
    const { server, inspector, id, agentSees } = await recordOf(() => say('first'));
    server.answer = () => say('second');
    await inspector.rerun(id);
    const stop = new AbortController();
    server.answer = () => new Promise(() => stop.abort());
    const cancelled = await inspector.rerun(id, { signal: stop.signal });
    expect([cancelled.status, cancelled.change]).to.eql(['cancelled', undefined]);
    const record = await inspector.getRecord(id);
    expect([record.status, record.output[0].text, record.change]).to.eql(['completed', 'second', 'changed']);
    await inspector.rate(id, 'bad');
    await agentSees((reported) => expect(reported).to.include({ status: 'completed', output: 'second' }));
  });
});

describe('an ignored field', () => {
  it('reaches the agent and other browsers through the records file, and so does its undoing', async () => {
    const { server, inspector, id, folder, agentSees } = await recordOf(() => json({ rank: 1 }));
    await inspector.rate(id, 'bad');
    server.answer = () => json({ rank: 2 });
    expect((await inspector.rerun(id)).change).to.equal('changed');
    await inspector.use(verdictsOf).overrule(GET, ['$.rank'], false);
    expect((await inspector.getRecord(id)).change).to.equal('volatile');
    await agentSees(({ change }) => expect(change).to.equal('volatile'));

    const other = freshInspector();
    await other.syncTo(folder);
    expect((await other.getRecord(id)).change).to.equal('volatile');
    await other.use(verdictsOf).overrule(GET, ['$.rank'], true);
    await eventually(async () => expect((await inspector.getRecord(id)).change).to.equal('changed'));
  });

  it('that a checkout takes from the file is not written back', async () => {
    const { inspector, id, files } = await recordOf(() => say('x'));
    await inspector.rate(id, 'bad');
    await inspector.use(verdictsOf).overrule(GET, ['$.rank'], false);
    const read = async () => JSON.parse(await files.read(RECORDS));
    const { ignored, ...rest } = await eventually(async () => {
      expect((await read()).ignored).to.eql({ 'get @ s': ['$.rank'] });
      return read();
    });
    await files.write(RECORDS, JSON.stringify(rest));
    await eventually(async () => expect((await storeOf(inspector).ignoredFields()).size).to.equal(0));
    expect(await read()).to.eql(rest);
  });
});

describe('an archived record of a tool that may write', () => {
  it('is listed, and named to the agent, when its rerun differs and nothing shows why', async () => {
    let answer = 'right';
    const inspector = await connected({ get: { run: () => say(answer) } });
    await inspector.syncTo(await newFolder());
    const { id } = await inspector.callTool({ tool: 'get' });
    await inspector.rate(id, 'good');
    answer = 'wrong';
    expect(await inspector.rerun(id))
      .to.include({ change: 'unknown' })
      .and.not.have.property('regressed');
    const page = mount(inspector, '<mcp-flagged></mcp-flagged>');
    await eventually(() => expect(textOf(page)).to.contain('0 flagged, 1 may have regressed'));
    const { files } = await inspector.sync();
    await eventually(async () =>
      expect(queryRecords(await files.read(RECORDS)).note).to.contain(
        `may have regressed. Ask for each by "id": ${id}`,
      ),
    );
  });
});
