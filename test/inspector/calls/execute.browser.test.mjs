import { expect } from 'chai';
import { reviewingOf } from '../../../src/inspector/reviews/reviewing.ts';
import { getInspector } from '../../../src/index.ts';
import { connected, eventually, freshInspector, rejection, say, serverWith, TOOLS } from '../../support/in-browser.mjs';
import { dump } from '../../support/stored.mjs';

describe('callTool', () => {
  it('resolves with a record, and stores the input as it was written', async () => {
    const inspector = await connected();
    const record = await inspector.callTool({ tool: 'sum', input: '{ "a": 40,  "b": 2 }' });
    expect(record).to.deep.include({
      server: 's',
      toolName: 'sum',
      input: '{ "a": 40,  "b": 2 }',
      output: say('42').content,
      isError: false,
      status: 'completed',
      annotations: { readOnlyHint: true },
      lastRunAt: null,
      rating: null,
      priority: 0,
    });
    expect(await inspector.use(reviewingOf).record(record.id)).to.eql(record);
  });

  it('resolves however the call ends, with a truthful status', async () => {
    const inspector = await connected();
    const aborter = new AbortController();
    const cancelled = inspector.callTool({ tool: 'hang', signal: aborter.signal });
    const lost = inspector.callTool({ tool: 'hang' });
    const ended = [
      await inspector.callTool({ tool: 'fail' }),
      await inspector.callTool({ tool: 'no-such-tool' }),
      await inspector.callTool({ tool: 'hang', timeoutMs: 20 }),
    ];
    aborter.abort();
    ended.push(await cancelled);
    await inspector.disconnect();
    ended.push(await lost);
    expect(ended.map(({ status, failure, isError }) => [status, failure, isError])).to.eql([
      ['failed', 'tool-error', true],
      ['failed', 'protocol-error', true],
      ['failed', 'timeout', true],
      ['cancelled', undefined, false],
      ['failed', 'connection-lost', true],
    ]);
  });

  it('rejects, and stores nothing, when nothing could be sent', async () => {
    const inspector = await connected();
    const why = async (call) => (await rejection(inspector.callTool(call))).message;
    expect(await why({ tool: 'sum', input: '{"a":1,}' })).to.include('trailing comma');
    expect(await why({ tool: 'sum', server: 'other' })).to.include('No server is called "other"');
    expect(await why({ tool: 'sum', signal: AbortSignal.abort() })).to.include('abort');
    expect((await rejection(freshInspector().callTool({ tool: 'sum' }))).kind).to.equal('no-servers');
    expect((await dump(inspector)).calls).to.eql([]);
  });

  it("uses the host's token counter, and survives a broken one", async () => {
    const inspector = await connected(TOOLS, { countTokens: (text) => text.length });
    expect((await inspector.callTool({ tool: 'sum', input: '{"a":123}' })).tokens).to.equal(12);
    getInspector(inspector.core.storeName, { countTokens: () => NaN });
    expect((await inspector.callTool({ tool: 'sum' })).status).to.equal('completed');
    expect(inspector.core.problem.value).to.include('countTokens returned NaN');
  });

  it('calls a server by the name that it reports', async () => {
    const inspector = freshInspector();
    expect((await inspector.connect({ transport: serverWith(TOOLS) })).name).to.equal('test-server');
    expect((await inspector.listTools('test-server')).map(({ name }) => name)).to.eql(Object.keys(TOOLS));
  });
});

describe('rerun', () => {
  it('updates the same record, keeps the first output, and never undoes a comment made meanwhile', async () => {
    const replies = [];
    const inspector = await connected({ slow: { run: () => new Promise((resolve) => replies.push(resolve)) } });
    const answer = (index, text) => eventually(() => replies[index](say(text)));
    const [first] = await Promise.all([inspector.callTool({ tool: 'slow' }), answer(0, '41')]);
    await inspector.rate(first.id, 'bad', 'old');
    const rerun = inspector.rerun(first.id);
    await eventually(() => expect(replies).to.have.length(2));
    await inspector.rate(first.id, 'bad', 'Should be 42');
    await answer(1, '42');
    const record = await rerun;
    expect(record).to.deep.include({
      id: first.id,
      output: say('42').content,
      rating: 'bad',
      comment: 'Should be 42',
      priority: 1,
    });
    expect(record.first.output).to.eql(say('41').content);
    expect(record.lastRunAt > record.createdAt).to.equal(true);
    const { sessions, calls } = await dump(inspector);
    expect(sessions[0]).to.include({ calls: 2, tokens: calls[0].tokens + calls[1].tokens });
  });

  it('names a record or a rating that does not exist', async () => {
    const inspector = await connected();
    expect((await rejection(inspector.rerun('nope'))).message).to.include('no record "nope"');
    expect((await rejection(inspector.rate('nope', 'meh'))).message).to.include('not "meh"');
  });
});
