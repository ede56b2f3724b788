import { expect } from 'chai';
import { exportCalls, importCallsFile } from '../../../src/inspector/imports/exported-calls.ts';
import { parseRecordsFile, queryRecords } from '../../../src/records.ts';
import { backend, withSource } from '../../support/backend.mjs';
import { all, click, eventually, find, freshInspector, mount, storeOf, textOf } from '../../support/in-browser.mjs';
import { entry } from '../../support/stored.mjs';

const HISTORY = '<mcp-history style="height:500px"></mcp-history>';
const shows = (page, text, timeoutMs) => eventually(() => expect(textOf(page)).to.contain(text), timeoutMs);
const firstIs = (page, id) => eventually(() => expect(all(page, '[part=row]')[0]?.dataset.id).to.equal(id));
const SESSIONS = Array.from({ length: 751 }, (_, n) => ({ id: `s${n}`, startedAt: 1e12 - n, endedAt: 1e12 }));

describe("a source's figures", () => {
  it('come from its stats and facets, over all its calls', async () => {
    const { source, asked } = backend(30_000);
    const row = { server: 's', toolName: 'sum', calls: 30_000, failures: 3000, p50Ms: 5, p95Ms: null, tokens: 9 };
    source.stats = async () => [row];
    const inspector = withSource(source);
    const page = mount(inspector, '<mcp-stats></mcp-stats>');
    await shows(page, '30,000 calls of 1 tool');
    await shows(page, '10%');
    expect([await inspector.stats(), asked]).to.eql([[row], []]);

    source.facets = async () => ({ tools: ['rare_tool'], servers: ['rare_server'] });
    page.innerHTML = HISTORY;
    await shows(page, 'rare_tool');
    await shows(page, 'rare_server');
    expect(textOf(page)).not.to.contain('Only those read so far');
  });

  it('say what they cover without those', async function () {
    // WebKit takes long to read so many calls on a busy machine.
    this.timeout(150_000);
    const page = mount(withSource(backend(5200).source), `<mcp-stats></mcp-stats>${HISTORY}`);
    await shows(page, 'The newest 5,000 calls of 1 tool', 75_000);
    await shows(page, 'Only those read so far');
    await click(page, 'Sort by duration');
    await shows(await find(page, 'mcp-history'), 'This covers only the newest 5,000 calls.', 75_000);
  });

  it('are sorted by a backend that applies `sort`, a page at a time', async () => {
    const { source, asked } = backend(30_000, (n) => ({ durationMs: 30_000 - n }));
    const { listCalls } = source;
    source.listCalls = async ({ sort, cursor = 0, ...request }) => {
      if (!sort) return listCalls({ ...request, cursor: cursor || undefined });
      expect(sort).to.eql({ by: 'durationMs', order: 'desc' });
      const calls = Array.from({ length: 100 }, (_, at) => entry(cursor + at, { durationMs: 30_000 - cursor - at }));
      return { calls, nextCursor: cursor + 100, total: 30_000 };
    };
    const page = mount(withSource(source), HISTORY);
    await click(page, 'Sort by duration');
    await firstIs(page, 'c0');
    await eventually(async () => {
      const list = await find(page, '.calls');
      list.scrollTop = list.scrollHeight;
      expect(all(page, '[part=row]').some(({ dataset }) => Number(dataset.id.slice(1)) > 100)).to.equal(true);
    });
    expect(textOf(page)).to.contain('30,000 calls').and.not.contain('covers only');
    expect(asked).to.have.length(2);
  });

  it('count its sessions, and page through them', async () => {
    const { source } = backend(0);
    source.listSessions = async ({ limit }) => SESSIONS.slice(0, limit);
    await shows(mount(withSource(source), '<mcp-sessions-table></mcp-sessions-table>'), '10 of more than 200 sessions');

    const listSessions = async ({ cursor = 0 }) => ({
      sessions: SESSIONS.slice(cursor, cursor + 150),
      nextCursor: cursor < 750 ? cursor + 150 : null,
      total: 751,
    });
    const page = mount(withSource({ ...source, listSessions }), '<mcp-sessions-table></mcp-sessions-table>');
    for (const shown of [10, 200, 400, 600]) {
      await shows(page, `${shown} of 751 sessions`);
      await click(page, 'Show more');
    }
    await eventually(() => expect(all(page, '[part=session]')).to.have.length(751));
    expect(all(all(page, '[part=session]')[0], '[aria-label="Not recorded"]')).to.have.length(2);
  });
});

describe('what a host did not record', () => {
  it('counts in no figure, also through a records file', async () => {
    const inspector = freshInspector();
    const review = { rating: 'bad' };
    await inspector.importCalls(
      [900, 900, undefined, null, undefined].map((durationMs, n) => entry(n, { durationMs, review })),
    );
    expect((await inspector.stats())[0]).to.include({ calls: 5, p50Ms: 900 });
    const other = freshInspector();
    await (await other.sync()).importFile(new File([await (await inspector.sync()).exportText()], 'records.json'));
    expect((await other.stats())[0]).to.include({ calls: 5, p50Ms: 900 });
  });

  it('is said to be not recorded, and is never guessed', async () => {
    const inspector = freshInspector();
    const bare = { result: undefined, durationMs: undefined, review: { rating: 'bad' } };
    const { errors } = await inspector.importCalls([
      entry(1, { ...bare, status: 'completed' }),
      entry(2, { ...bare, status: 'failed' }),
    ]);
    expect(errors).to.eql([]);
    const page = mount(inspector, '<mcp-call call-id="c1" open></mcp-call><mcp-call call-id="c2" open></mcp-call>');
    for (const call of page.children) await shows(call, 'The output was not recorded.');
    expect(textOf(page))
      .to.contain('Failed')
      .and.not.match(/Tool error|0 ms/);
    const text = await (await inspector.sync()).exportText();
    expect(parseRecordsFile(text).records.map(({ failure, tokens }) => [failure, tokens])).to.eql([
      [undefined, 0],
      [undefined, 0],
    ]);
    expect(queryRecords(text).records.map(({ output }) => output)).to.eql(
      Array(2).fill('[The output was not recorded.]'),
    );
  });

  it("is not what an export loses: a session's idle start, and an app's call", async () => {
    const [inspector, other] = [freshInspector(), freshInspector()];
    const sessionStartedAt = new Date(Date.parse(entry(1).startedAt) - 20_000).toISOString();
    await inspector.importCalls([entry(1, { sessionStartedAt, fromApp: true })]);
    await importCallsFile(other.core, new File([await exportCalls(inspector.core, {})], 'calls.json'));
    const [session] = await storeOf(other).sessions();
    expect(session.endedAt - session.startedAt).to.equal(20_005);
    expect((await storeOf(other).callRows(['c1']))[0].latest.fromApp).to.equal(true);
  });
});
